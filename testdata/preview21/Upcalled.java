import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.Executors;

/** CalledBack, with a foreign call that leads straight to an upcall. */
public class Upcalled {
    public static void main(String[] args) throws Exception {
        var linker = Linker.nativeLinker();
        var type = FunctionDescriptor.ofVoid();
        var callee = MethodHandles.lookup().findStatic(CalledBack.class, "callee", type.toMethodType());
        var call = linker.downcallHandle(linker.upcallStub(callee, type, Arena.global()), type);
        CalledBack.onInput(Executors.callable(MethodHandleProxies.asInterfaceInstance(Runnable.class, call)));
    }
}
