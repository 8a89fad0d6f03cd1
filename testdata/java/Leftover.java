import java.lang.reflect.Field;

/** A thread runs compiled code with a number at hand, which leads to a header in the unused part of its TLAB. */
public class Leftover {
    static final class Kept {}

    // Loading the class here leaves the other thread its whole TLAB.
    static final Object[] kept = {Kept.class};
    static volatile long rounds;

    static Object countTo(long number) {
        while (rounds != number) rounds++;
        return null;
    }

    public static void main(String[] args) throws Exception {
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        Fixture.start("counter", () -> {
            kept[0] = new Kept();
            long address = unsafe.getLong(kept, (long) unsafe.arrayBaseOffset(Object[].class));
            long unused = address + 4096;
            unsafe.copyMemory(address, unused, 16);
            return countTo(unused);
        });
        while (rounds < 1_000_000) Thread.sleep(1);
        Fixture.ready();
    }
}
