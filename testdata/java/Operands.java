import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/**
 * A platform thread and a virtual one wait with two operands: an object, and a number that leads to a copy of a header
 * inside an array. Another has left an argument behind in the heap. It needs wide references, large TLABs and two carriers.
 */
public class Operands {
    static final class Pending {}

    static final long[] array = new long[8];

    static long rest() throws InterruptedException {
        Thread.sleep(Fixture.HOUR);
        return 0;
    }

    static Object use(Pending object, long number, long later) { return object; }

    static final class Passed {}

    static volatile boolean thawed;

    /** Only its innermost frames come back from the heap. The next still has arguments, which no collection updates. */
    static void descend(Passed argument, int depth) {
        if (depth > 0) {
            descend(argument, depth - 1);
            return;
        }
        Thread.yield();
        thawed = true;
        synchronized (argument) { // which keeps it mounted, before JDK 24
            LockSupport.park();
        }
    }

    public static void main(String[] args) throws Exception {
        Method virtual = Thread.class.getMethod("startVirtualThread", Runnable.class);
        virtual.invoke(null, (Runnable) () -> {
            new byte[1 << 18].clone(); // so that the next object's old copy is in the unused part of a later TLAB
            descend(new Passed(), 10);
        });
        while (!thawed) Thread.sleep(1);
        System.gc();

        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        Object model = new Object();
        array[2] = unsafe.getLong(model, 0L);
        array[3] = unsafe.getInt(model, 8L);
        long start = unsafe.getLong(new Object[] {array}, (long) unsafe.arrayBaseOffset(Object[].class));
        long inside = start + unsafe.arrayBaseOffset(long[].class) + 16;
        Callable<?> waiter = () -> use(new Pending(), inside, rest());
        Fixture.start("waiter", waiter);
        Thread unmounted = (Thread) virtual.invoke(null, new FutureTask<>(waiter));
        while (unmounted.getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
        Fixture.settle();
        Fixture.ready();
    }
}
