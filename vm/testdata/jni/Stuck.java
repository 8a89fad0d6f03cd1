import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;

/** Deadlocks, holds one JNI handle of each kind, and prints them. With an argument it then crashes. */
public class Stuck {
    record Token(int number) {}
    static final class Left {}
    static final class Local {}
    static final class Global {}
    static final class Weak {}

    static final Token[] tokens = new Token[1234];
    static final Weak weak = new Weak();

    static native void hold(Class<?> local, Object global, Object weak);
    static native void crash();

    static Thread start(String name, java.util.concurrent.Callable<?> body) {
        return Thread.ofPlatform().name(name).start(new java.util.concurrent.FutureTask<>(body));
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        for (int i = 0; i < tokens.length; i++) {
            tokens[i] = new Token(i);
            if (i == 1000) System.gc();
        }
        var monitor = new Left();
        var lock = new ReentrantLock();
        var both = new CyclicBarrier(2);
        Thread left = start("left", () -> { synchronized (monitor) { both.await(); lock.lock(); return 0; } });
        Thread right = start("right", () -> { lock.lock(); both.await(); synchronized (monitor) { return 0; } });
        while (!lock.hasQueuedThreads() || left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) Thread.sleep(5);
        if (args.length > 0) crash();
        hold(Local.class, new Global(), weak);
    }
}
