import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Allocates, compiles, deoptimises, throws and starts threads without end. Among the methods of
 * Work, one at level N is called only by one at level N-1, so that any other call in a dump is false.
 * For each line on stdin it runs two more rounds, and prints how many in all gave a wrong sum.
 */
public class Busy {
    static final AtomicLong rounds = new AtomicLong(), wrong = new AtomicLong();

    public interface Shape { long level3(int n); }

    public static final class Work implements Runnable {
        static final Shape[] shapes = {new Copying(), new Throwing(), new Locking()};
        static Object[] kept = new Object[64];

        public void run() {
            long first = level1(2000);
            for (int i = 0; i < 60; i++) if (level1(2000) != first) throw new AssertionError();
        }

        static long level1(int n) {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += level2(i);
            return sum;
        }

        static long level2(int i) { return shapes[i % 3].level3(i); }

        static long level4(int n) { kept[n & 63] = new long[n & 31]; return level5(n) + (System.nanoTime() == 0 ? 1 : 0); }

        static long level5(int n) { return n * 31L + (long) Math.sin(n); }
    }

    public static final class Copying implements Shape {
        public long level3(int n) { return Arrays.copyOf(new int[n & 255], 300).length + Work.level4(n); }
    }

    public static final class Throwing implements Shape {
        public long level3(int n) {
            try {
                return Work.level4(n) / (n % 64);
            } catch (ArithmeticException e) {
                return 1;
            }
        }
    }

    public static final class Locking implements Shape {
        public synchronized long level3(int n) { return Work.level4(n); }
    }

    /** A new loader each time gives the compilers new code, and the collector classes to unload. */
    static Object reload() throws Exception {
        String[] path = System.getProperty("java.class.path").split(":");
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new java.io.File(path[0]).toURI().toURL()}, null)) {
            round((Runnable) loader.loadClass("Busy$Work").getConstructor().newInstance());
        }
        return null;
    }

    static void round(Runnable work) {
        try {
            MethodHandle run = MethodHandles.lookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            run.invokeExact(work);
        } catch (Throwable e) {
            wrong.incrementAndGet();
        }
        rounds.incrementAndGet();
    }

    public static void main(String[] args) throws Exception {
        Fixture.start("steady", () -> { for (;;) round(new Work()); });
        Fixture.start("starter", () -> { for (;;) Fixture.start("reloader", Busy::reload).join(); });
        do {
            for (long before = rounds.get(); rounds.get() < before + 2; ) Thread.sleep(1);
            Fixture.fact("wrong", wrong.get());
            System.out.println("READY");
        } while (System.in.read() >= 0);
        Runtime.getRuntime().halt(0);
    }
}
