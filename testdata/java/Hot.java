import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Burns CPU in the way that its argument names. */
public class Hot {
    static volatile boolean done;
    static volatile long sink;
    static volatile Object garbage;

    public static void main(String[] args) throws Exception {
        Hot.class.getDeclaredMethod(args[0]).invoke(null);
        Fixture.ready();
    }

    static boolean isDone() { return done; }

    static Object poll() {
        while (!isDone()) sink++;
        return null;
    }

    static void spin() throws Exception {
        Fixture.start("spinner", Hot::poll);
        while (sink == 0) Thread.sleep(1);
    }

    /** Works in one method nearly all the time, and sleeps for a moment in each round. */
    static void rounds() throws Exception {
        Fixture.start("rounds", () -> {
            for (;;) {
                for (long end = System.nanoTime() + 150_000_000; System.nanoTime() < end; ) sink++;
                Thread.sleep(1);
            }
        });
        while (sink == 0) Thread.sleep(1);
    }

    /** Spins in a method of the JDK, and keeps three threads from a lock meanwhile. */
    static void spinInLock() throws Exception {
        Fixture.start("matcher", () -> {
            synchronized (Hot.class) {
                done = true;
                return matches();
            }
        });
        while (!done) Thread.sleep(1);
        for (int i = 0; i < 3; i++) {
            Thread waiter = Fixture.start("waiter", () -> { synchronized (Hot.class) { return null; } });
            while (waiter.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        }
    }

    static boolean matches() { return new String(new char[64]).matches("((\\x00+)+)+\\1y"); }

    /** A pool with a backlog, whose one worker keeps reading a channel that does not block. */
    static void eventLoop() throws Exception {
        ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
        SocketChannel channel = SocketChannel.open(server.getLocalAddress());
        channel.configureBlocking(false);
        garbage = server;
        ByteBuffer buffer = ByteBuffer.allocateDirect(1);
        Stuck.fill(Stuck.pool("loop", 1), 2, () -> { for (;;) sink += 1 + channel.read(buffer); });
        while (sink == 0) Thread.sleep(1);
    }

    /** Compiled by C2, its loops have no safepoint check. */
    static long count(int limit) {
        long sum = 1;
        for (int i = 0; i < limit; i++) {
            for (int j = 0; j < limit; j++) sum = sum * 31 + (sum >>> 7 ^ j);
        }
        return sum;
    }

    /** Prints READY itself, since nothing runs once the safepoint has begun. */
    static void stall() throws Exception {
        for (int i = 0; i < 20_000; i++) sink += count(20);
        Fixture.start("counter", () -> { done = true; return count(Integer.MAX_VALUE - 1); });
        while (!done) Thread.sleep(1);
        Thread.sleep(200);
        Fixture.fact("began", System.currentTimeMillis());
        System.out.println("READY");
        for (;;) System.gc(); // one may succeed before the counter is in its loop
    }

    /** Keeps many safepoints waiting, each for a moment, before the one that never comes. */
    static void stallLate() throws Exception {
        for (int i = 0; i < 20_000; i++) sink += count(20);
        Thread stutterer = Fixture.start("stutterer", () -> {
            while (!done) sink += count(5000);
            return null;
        });
        for (long end = System.nanoTime() + 2_000_000_000L; System.nanoTime() < end; ) System.gc();
        done = true;
        stutterer.join();
        done = false;
        stall();
    }

    /** Fills the heap, frees a little, and then makes garbage for ever. */
    static void thrash() throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Object[] chain = null;
        while (runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() * 0.9) {
            for (int i = 0; i < 1000; i++) chain = new Object[] {chain};
        }
        Object[] kept = chain;
        allocator = Fixture.start("allocator", () -> {
            while (!done) garbage = new byte[1000 + kept.length];
            return garbage = kept;
        });
        Thread.sleep(1500);
    }

    static Thread allocator;

    static void thrashThenRest() throws Exception {
        thrash();
        done = true;
        allocator.join();
    }
}
