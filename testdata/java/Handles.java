/** Makes every kind of JNI handle, and blocks in Java code that C has called, with the local ones alive. */
public class Handles {
    static final class Global {}
    static final class Weak {}
    static final class Cleared {}
    static final class Deleted {}
    static final class Local {}
    static final class Outer {}
    static final class Argument {}

    static final Weak weak = new Weak();
    static final java.util.concurrent.CountDownLatch blocked = new java.util.concurrent.CountDownLatch(1);

    static native long newGlobal(Object o);
    static native long newWeak(Object o);
    static native void deleteGlobal(long handle);
    static native void holdLocals(Object argument, Class<?> outer, Class<?> local);

    static void report(String name, long handle) { Fixture.fact(name, "0x" + Long.toHexString(handle)); }

    /** C calls this with its handles. */
    static void block(long argument, long outer, long local, long deleted) throws Exception {
        report("argument", argument);
        report("outer", outer);
        report("local", local);
        report("deleted-local", deleted);
        blocked.countDown();
        Thread.sleep(Fixture.HOUR);
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        for (int i = 0; i < 100; i++) report("global", newGlobal(new Global()));
        report("weak", newWeak(weak));
        report("cleared", newWeak(new Cleared()));
        Fixture.start("native", () -> { holdLocals(new Argument(), Outer.class, Local.class); return null; });
        blocked.await();
        System.gc();
        Fixture.settle();
        // Later handles take the lowest free slots, or the latest, so one in the middle stays free.
        long[] deleted = new long[30];
        for (int i = 0; i < deleted.length; i++) deleted[i] = newGlobal(new Deleted());
        for (long handle : deleted) deleteGlobal(handle);
        report("deleted", deleted[15]);
        Fixture.ready();
    }
}
