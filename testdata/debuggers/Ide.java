import com.sun.jdi.*;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMStartEvent;
import com.sun.jdi.request.StepRequest;
import java.util.ArrayList;
import java.util.List;

/** Does to Debugged what IDEs do. The arguments are an address and one of the methods below. It prints what it finds. */
public class Ide {
    static VirtualMachine vm;

    static void tell(String key, Client.Question question) { System.out.println(key + " " + Client.outcome(question)); }

    static Value call(Value target, String name, String signature, Value... arguments) throws Exception {
        ObjectReference object = (ObjectReference) target;
        Method method = ((ClassType) object.referenceType()).concreteMethodByName(name, signature);
        return object.invokeMethod(Client.thread(vm, "payer"), method, List.of(arguments), ObjectReference.INVOKE_SINGLE_THREADED);
    }

    static String text(Value value) throws Exception {
        return value == null ? "null" : ((StringReference) call(value, "toString", "()Ljava/lang/String;")).value();
    }

    static List<String> items(Value collection) throws Exception {
        boolean isMap = ((ClassType) collection.type()).allInterfaces().stream().anyMatch(i -> i.name().equals("java.util.Map"));
        Value view = isMap ? call(collection, "entrySet", "()Ljava/util/Set;") : collection;
        List<String> items = new ArrayList<>();
        for (Value item : Client.elements(call(view, "toArray", "()[Ljava/lang/Object;"))) {
            items.add(isMap ? text(call(item, "getKey", "()Ljava/lang/Object;")) + "=" + text(call(item, "getValue", "()Ljava/lang/Object;")) : text(item));
        }
        items.add("size " + call(collection, "size", "()I") + " " + call(collection, "isEmpty", "()Z"));
        return items;
    }

    static void compare(Value sample, String want, Client.Question question) {
        String got = Client.outcome(question);
        System.out.println(got.equals(want) ? "right " + sample.type().name() : "wrong " + sample.type().name() + ": " + got + ", not " + want);
    }

    static void calls() throws Exception {
        List<Value> samples = Client.elements(Client.global(vm, "samples"));
        List<Value> texts = Client.elements(Client.global(vm, "texts")), items = Client.elements(Client.global(vm, "items"));
        for (int i = 0; i < samples.size(); i++) {
            Value sample = samples.get(i);
            compare(sample, ((StringReference) texts.get(i)).value(), () -> text(sample));
            if (items.get(i) != null) {
                List<String> want = new ArrayList<>(Client.elements(items.get(i)).stream().map(s -> ((StringReference) s).value()).toList());
                want.add("size " + want.size() + " " + want.isEmpty());
                compare(sample, want.toString(), () -> items(sample));
            }
        }
        for (Value sample : Client.elements(Client.global(vm, "refused"))) tell("refused", () -> text(sample));
        Value alice = Client.global(vm, "alice");
        tell("refused", () -> call(Client.elements(Client.global(vm, "refused")).get(1), "size", "()I"));
        tell("refused", () -> call(alice, "inherited", "()I"));
        Value history = ((ObjectReference) alice).getValue(((ClassType) alice.type()).fieldByName("history"));
        tell("refused", () -> call(history, "clear", "()V"));
        tell("getter", () -> call(alice, "name", "()Ljava/lang/String;"));
        tell("element", () -> call(history, "get", "(I)Ljava/lang/Object;", vm.mirrorOf(0)));
    }

    static void session() throws Exception {
        EventSet start = vm.eventQueue().remove();
        ThreadReference thread = ((VMStartEvent) start.eventIterator().nextEvent()).thread();
        tell("start", () -> thread.name() + " " + start.suspendPolicy());
        var requests = vm.eventRequestManager();
        requests.createClassPrepareRequest().enable();
        requests.createThreadStartRequest().enable();
        requests.createExceptionRequest(null, true, true).enable();
        requests.createBreakpointRequest(thread.frame(0).location()).enable();
        requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER).enable();
        start.resume();
        thread.resume();
        tell("event", () -> vm.eventQueue().remove(100));
        vm.suspend();
        StackFrame frame = thread.frame(0);
        tell("variable", () -> frame.getValue(frame.visibleVariableByName("attempt")));
        ObjectReference account = frame.thisObject();
        ClassType type = (ClassType) account.type();
        tell("write", () -> { frame.setValue(frame.visibleVariableByName("attempt"), vm.mirrorOf(9)); return null; });
        tell("write", () -> { account.setValue(type.fieldByName("open"), vm.mirrorOf(false)); return null; });
        tell("write", () -> { type.setValue(type.fieldByName("opened"), vm.mirrorOf(0)); return null; });
        tell("write", () -> { ((ArrayReference) Client.global(vm, "large")).setValue(0, vm.mirrorOf((byte) 1)); return null; });
        tell("write", () -> { thread.interrupt(); return null; });
        tell("write", () -> { thread.popFrames(frame); return null; });
        ArrayReference large = (ArrayReference) Client.global(vm, "large");
        tell("page", () -> large.length() + " " + large.getValues(large.length() - 2, 2));
        vm.exit(0);
    }

    /** Prints each frame of each thread, with its variables. */
    static void stacks() throws Exception {
        for (ThreadReference thread : vm.allThreads()) {
            for (StackFrame frame : thread.frames()) {
                Location at = frame.location();
                tell(thread.name(), () -> at.method().name() + " " + at.sourceName() + ":" + at.lineNumber());
                if (Client.outcome(frame::visibleVariables).endsWith("Exception")) continue;
                for (LocalVariable v : frame.visibleVariables()) tell(thread.name() + "." + at.method().name() + "." + v.name(), () -> frame.getValue(v));
            }
        }
    }

    static void list() {
        for (ThreadReference thread : vm.allThreads()) tell("thread", () -> thread.name() + " " + thread.status() + " " + thread.threadGroup().name());
    }

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        // With a third argument, that class's JDI is used in place of the JDK's.
        vm = args.length < 3 ? Client.attach(args[0])
            : Client.attach((VirtualMachineManager) Class.forName(args[2]).getConstructor().newInstance(), args[0]);
        Ide.class.getDeclaredMethod(args[1]).invoke(null);
        System.out.println("seconds " + (System.nanoTime() - start) / 1e9);
        System.out.println("READY");
        System.exit(0);
    }
}
