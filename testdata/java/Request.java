import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A thread in the midst of a request, with variables, thread locals and earlier failures to look at. */
public class Request {
    static final class User {
        final String name = "ada";
        final int age = 36;
    }

    static final ThreadLocal<User> USER = new ThreadLocal<>();
    static final ThreadLocal<Map<String, String>> CONTEXT = new InheritableThreadLocal<>();
    static final List<Throwable> failures = new ArrayList<>();
    static final ByteBuffer buffer = ByteBuffer.allocateDirect(8 << 20);
    static volatile Object sink;

    static Object serve(String path, long id, double share, long pause) throws InterruptedException {
        List<Integer> items = Arrays.asList(1, 2);
        TimeUnit unit = TimeUnit.DAYS;
        char grade = 'A';
        Thread.sleep(pause);
        return sink = path + id + share + items + unit + grade;
    }

    static void fail(int depth) {
        if (depth == 0) throw new IllegalStateException("no stock", new IOException("disk full"));
        fail(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 4; i++) {
            try {
                fail(40);
            } catch (IllegalStateException e) {
                failures.add(e);
            }
        }
        Throwable chicken = new IllegalStateException("chicken");
        failures.add(chicken.initCause(new IllegalStateException("egg", chicken)));
        // Asking for a trace changes the form that it is kept in.
        for (StackTraceElement e : failures.get(0).getStackTrace()) Fixture.fact("trace", e.getClassName() + "." + e.getMethodName() + ":" + e.getLineNumber());
        Fixture.start("handler", () -> {
            USER.set(new User());
            CONTEXT.set(new java.util.HashMap<>(Collections.singletonMap("trace", "7f3a")));
            return serve("/orders", 1L << 40, 0.25, Fixture.HOUR);
        });
        System.gc();
        Fixture.settle();
        Fixture.ready();
    }
}
