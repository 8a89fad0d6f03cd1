import com.sun.jdi.*;
import com.sun.jdi.connect.AttachingConnector;
import java.util.List;

/** What the JDI programs share. */
final class Client {
    static VirtualMachine attach(String address) throws Exception { return attach(Bootstrap.virtualMachineManager(), address); }

    static VirtualMachine attach(VirtualMachineManager manager, String address) throws Exception {
        AttachingConnector socket = manager.attachingConnectors().stream().filter(c -> c.name().endsWith("SocketAttach")).findFirst().get();
        var arguments = socket.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(address.substring(address.lastIndexOf(':') + 1).trim());
        return socket.attach(arguments);
    }

    static ThreadReference thread(VirtualMachine vm, String name) {
        return vm.allThreads().stream().filter(t -> t.name().equals(name)).findFirst().get();
    }

    static Value global(VirtualMachine vm, String field) {
        ReferenceType program = vm.classesByName("Debugged").get(0);
        return program.getValue(program.fieldByName(field));
    }

    static List<Value> elements(Value array) { return ((ArrayReference) array).getValues(); }

    interface Question { Object ask() throws Exception; }

    /** Returns the answer, or the name of the exception. */
    static String outcome(Question question) {
        try {
            return String.valueOf(question.ask());
        } catch (InternalException e) {
            return "error " + e.errorCode();
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }
}
