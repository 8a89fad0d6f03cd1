/** Keeps the JVM from exiting, or from collecting, in the way that its second argument names. The first is its library. */
public class Lingering {
    /** Starts a native thread that attaches itself, and then waits or ends without detaching. */
    static native void attach(boolean ends);

    /** Registers an exit handler that waits for a mutex which is never let go. */
    static native void flushAtExit();

    static native void encrypt(byte[] data);

    static native void lockNatively(int first, int second);

    static volatile Object garbage;

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        Lingering.class.getDeclaredMethod(args[1]).invoke(null);
        System.out.println("READY");
    }

    static void callbackThread() { attach(false); }

    static void vanishedThread() { attach(true); }

    static void exitHandler() { flushAtExit(); }

    static void hook() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            while (garbage == null) java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
        }, "drain"));
    }

    static void critical() throws Exception {
        Fixture.start("cipher", () -> { encrypt(new byte[64]); return null; });
        Fixture.settle();
        System.out.println("HOLDING");
        Fixture.start("allocator", () -> { for (;;) garbage = new byte[1 << 16]; });
    }

    static void mutexes() throws Exception {
        Fixture.start("native-1", () -> { lockNatively(0, 1); return null; });
        Fixture.start("native-2", () -> { lockNatively(1, 0); return null; });
    }
}
