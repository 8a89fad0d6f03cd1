import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/**
 * A platform thread and a virtual one wait with two operands: an object, and a number that leads to a copy of a header
 * inside an array. It needs wide references.
 */
public class Operands {
    static final class Pending {}

    static final long[] array = new long[8];

    static long rest() throws InterruptedException {
        Thread.sleep(Fixture.HOUR);
        return 0;
    }

    static Object use(Pending object, long number, long later) { return object; }

    public static void main(String[] args) throws Exception {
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
        Method virtual = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Thread unmounted = (Thread) virtual.invoke(null, new FutureTask<>(waiter));
        while (unmounted.getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
        Fixture.settle();
        Fixture.ready();
    }
}
