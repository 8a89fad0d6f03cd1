import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** On a byte of input, a thread has the VM call back into Java, and then ends. */
public class CalledBack {
    static int calls;

    public static void callee() {
        calls++;
    }

    public static void onInput(Callable<?> call) throws Exception {
        Fixture.start("caller", () -> {
            call.call(); // this links it
            System.out.println("READY");
            System.in.read();
            return call.call();
        }).join();
        Fixture.ready();
    }

    public static void main(String[] args) throws Exception {
        Method callee = CalledBack.class.getMethod("callee");
        onInput(() -> callee.invoke(null));
    }
}
