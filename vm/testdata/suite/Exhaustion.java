import java.lang.ref.SoftReference;
import java.util.*;

public class Exhaustion {
    static int recurse(int depth) { return recurse(depth + 1) + 1; }
    static synchronized void recurseLocked(Object lock) { synchronized (lock) { recurseLocked(lock); } }
    static Object recurseReflectively() throws Throwable {
        try {
            return Exhaustion.class.getDeclaredMethod("recurseReflectively").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static Object fill(int size) {
        for (var all = new LinkedList<byte[]>(); ; ) all.add(new byte[size]);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) Show.value("stack", () -> recurse(0));
        Show.effect("stack with locks", () -> recurseLocked(args));
        Show.value("locks released", () -> Thread.holdsLock(args) || Thread.holdsLock(Exhaustion.class));
        Show.kind("stack by reflection", Exhaustion::recurseReflectively);
        Thread small = new Thread(null, () -> Show.value("small stack", () -> recurse(0)), "small", 200_000);
        small.start();
        small.join();

        var soft = new SoftReference<>(new byte[1 << 20]);
        for (int size : new int[] {30_000, 1 << 20}) Show.value("heap", () -> fill(size));
        Show.value("soft references go first", soft::get);
        Show.value("too large", () -> new long[1 << 28]);
        Show.value("far too large", () -> new long[Integer.MAX_VALUE]);
        Show.value("recovered", () -> new byte[16 << 20].length);
    }
}
