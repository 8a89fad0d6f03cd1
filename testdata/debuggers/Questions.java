import com.sun.jdi.*;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Function;

/**
 * Suspends Debugged through the JDK's agent, prints READY, and reads the address of a second server. It then asks both
 * the same questions, and leaves the answers in the files "first" and "second". Objects are numbered as they are met.
 */
public class Questions {
    /** Up to 17, the agent adds bits of the VM's own to a field's modifiers. From 25, it gives ACC_SUPER even to interfaces. */
    static final int DECLARED = 0x50df, SUPER = 0x20;

    final VirtualMachine vm;
    final List<String> answers = new ArrayList<>();
    final Map<ObjectReference, Integer> numbers = new HashMap<>();
    final Deque<ObjectReference> unopened = new ArrayDeque<>();

    Questions(VirtualMachine vm) { this.vm = vm; }

    void ask(String what, Client.Question question) { answers.add(what + ": " + Client.outcome(question)); }

    static <T> List<String> each(Collection<T> items, Function<T, Object> show) {
        return items.stream().map(show).map(String::valueOf).toList();
    }

    static <T> List<String> sorted(Collection<T> items, Function<T, Object> show) { return each(items, show).stream().sorted().toList(); }

    /** Before 15 a lambda's class is named by a hash that the agent's question gives it. */
    String name(ReferenceType type) {
        return vm.version().matches("(1|11)\\..*") ? type.name().replaceAll("(\\$\\$Lambda\\$\\d+|Form\\$\\w+)[./]\\w+", "$1") : type.name();
    }

    String show(Value value) {
        if (!(value instanceof ObjectReference object)) return value == null ? "null" : value.type().name() + " " + value;
        if (object instanceof StringReference text) return Arrays.toString(text.value().chars().toArray());
        if (numbers.putIfAbsent(object, numbers.size()) == null) unopened.add(object);
        return object.getClass().getSimpleName() + " " + name(object.referenceType()) + "#" + numbers.get(object);
    }

    String show(Location at) {
        return name(at.declaringType()) + "." + at.method().name() + at.method().signature() + "@" + at.codeIndex() + ":" + at.lineNumber();
    }

    void aboutMachine() {
        ask("version", () -> vm.version() + vm.name());
        ask("paths", () -> ((PathSearchingVirtualMachine) vm).baseDirectory() + ((PathSearchingVirtualMachine) vm).classPath());
        ask("modules", () -> sorted(vm.allModules().stream().filter(m -> m.name() != null).toList(), m -> m.name() + " " + (m.classLoader() == null)));
        sorted(vm.allClasses(), type -> name(type) + " " + type.getClass().getSimpleName() + " " + type.genericSignature() + " "
            + type.isInitialized() + " " + (type.modifiers() & ~SUPER)).forEach(line -> answers.add("class " + line));
    }

    void aboutGroup(ThreadGroupReference group) {
        ask("group " + group.name(), () -> sorted(group.threads(), ThreadReference::name) + " in " + show(group.parent()));
        group.threadGroups().stream().sorted(Comparator.comparing(ThreadGroupReference::name)).forEach(this::aboutGroup);
    }

    void aboutThread(ThreadReference thread) throws Exception {
        String name = "thread " + thread.name();
        ask(name, () -> List.of(thread.status(), thread.isSuspended(), thread.suspendCount(), thread.isVirtual(), thread.threadGroup().name()));
        ask(name + " owns", () -> each(thread.ownedMonitors(), this::show));
        ask(name + " owns at", () -> each(thread.ownedMonitorsAndFrames(), m -> show(m.monitor()) + " " + m.stackDepth()));
        ask(name + " contends", () -> show(thread.currentContendedMonitor()));
        ask(name + " depth", thread::frameCount);
        for (StackFrame frame : thread.frames()) {
            ask(name + " at", () -> show(frame.location()));
            if (frame.location().declaringType().name().startsWith("Debugged")) {
                ask("  this", () -> show(frame.thisObject()));
                ask("  variables", () -> sorted(frame.visibleVariables(), v -> v.name() + " " + v.isArgument()));
                ask("  values", () -> each(frame.visibleVariables(), v -> show(frame.getValue(v))));
                ask("  arguments", () -> each(frame.getArgumentValues(), this::show));
            }
        }
    }

    void aboutClass(ReferenceType type) {
        String name = type.name();
        ask(name, () -> List.of(type.signature(), type.isPrepared(), type.isVerified(), type.failedToInitialize(), type.majorVersion(), type.minorVersion()));
        ask(name + " loader", () -> show(type.classLoader()) + show(type.classObject()) + type.classObject().reflectedType().name());
        ask(name + " module", () -> type.module().name());
        ask(name + " source", type::sourceName);
        ask(name + " extension", () -> type.sourceDebugExtension().replace('\n', ' ') + type.availableStrata().size() + type.defaultStratum());
        ask(name + " nested", () -> sorted(type.nestedTypes(), this::name));
        if (type instanceof ClassType c) ask(name + " extends", () -> (c.superclass() == null ? "" : c.superclass().name()) + each(c.interfaces(), this::name));
        if (type instanceof InterfaceType i) ask(name + " extends", () -> each(i.superinterfaces(), this::name));
        if (name.startsWith("Debugged")) ask(name + " pool", () -> type.constantPoolCount() + " " + type.constantPool().length);
        for (Field f : type.fields()) {
            ask(name + "." + f.name(), () -> f.signature() + " " + f.genericSignature() + " " + (f.modifiers() & DECLARED) + " " + f.isSynthetic());
            if (f.isStatic() && name.startsWith("Debugged")) ask("  is", () -> show(type.getValue(f)));
        }
        type.methods().stream().sorted(Comparator.comparing(m -> m.name() + m.signature())).forEach(m -> {
            ask(name + "." + m.name() + m.signature(), () -> m.genericSignature() + " " + m.modifiers() + " " + m.isSynthetic() + " " + m.isObsolete());
            ask("  code", () -> HexFormat.of().formatHex(m.bytecodes()));
            ask("  lines", () -> each(m.allLineLocations(), at -> at.codeIndex() + ":" + at.lineNumber()));
            ask("  variables", () -> sorted(m.variables(), v -> v.name() + " " + v.signature() + " " + v.genericSignature() + " " + v.isArgument()));
        });
    }

    void aboutObject(ObjectReference object) {
        String name = show(object);
        if (object instanceof ArrayReference array) {
            ask(name, () -> each(array.getValues(), this::show));
        } else if (object instanceof ClassObjectReference mirror) {
            ask(name, () -> mirror.reflectedType().signature());
        } else if (object instanceof ThreadReference thread) {
            ask(name, () -> thread.name() + " " + thread.status());
        } else if (object.referenceType().name().matches("Debugged\\$(?!Loader).*|java.util.ArrayList")) {
            for (Field f : object.referenceType().allFields()) {
                if (!f.isStatic()) ask(name + "." + f, () -> show(object.getValue(f)));
            }
        }
    }

    void aboutHeap() {
        for (String field : List.of("alice", "bob", "bell", "outer", "both")) {
            ObjectReference object = (ObjectReference) Client.global(vm, field);
            ask("monitor of " + field, () -> show(object.owningThread()) + " " + object.entryCount() + sorted(object.waitingThreads(), ThreadReference::name));
            ask("referrers of " + field, () -> sorted(object.referringObjects(0), o -> name(o.referenceType())));
        }
        List<ReferenceType> accounts = vm.classesByName("Debugged$Account");
        ask("instances", () -> sorted(accounts.get(0).instances(0), this::show) + " " + accounts.get(0).instances(1).size());
        ask("counts", () -> Arrays.toString(vm.instanceCounts(List.of(accounts.get(0), vm.classesByName("Debugged$Base").get(0)))));
        ask("defined", () -> sorted(accounts.get(0).classLoader().definedClasses(), this::name));
        ask("type of a field", () -> accounts.get(0).fieldByName("history").type().name());
    }

    List<String> all() throws Exception {
        aboutMachine();
        vm.topLevelThreadGroups().forEach(this::aboutGroup);
        for (ThreadReference thread : vm.allThreads().stream().sorted(Comparator.comparing(ThreadReference::name)).toList()) aboutThread(thread);
        vm.allClasses().stream()
            .filter(t -> t.name().matches("Debugged(\\$\\w+)*|java.util.(HashMap|List|concurrent.CountDownLatch)|java.lang.(Thread|String|Object)"))
            .sorted(Comparator.comparing(ReferenceType::name)).forEach(this::aboutClass);
        while (!unopened.isEmpty()) aboutObject(unopened.remove());
        aboutHeap();
        return answers;
    }

    public static void main(String[] args) throws Exception {
        VirtualMachine first = Client.attach(args[0]);
        first.suspend();
        System.out.println("READY");
        VirtualMachine second = Client.attach(new BufferedReader(new InputStreamReader(System.in)).readLine());
        Files.write(Path.of("first"), new Questions(first).all());
        Files.write(Path.of("second"), new Questions(second).all());
        System.out.println("READY");
    }
}
