import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** Takes a lock at each depth on the way back from a stack overflow, and counts the overflows inside the critical part. */
public class LocksAtTheLimit {
    static final ReentrantLock[] locks = new ReentrantLock[200];
    static final Throwable[] overflows = new Throwable[locks.length];
    static int next;

    static void overflow() {
        try { overflow(); } catch (StackOverflowError e) { overflows[next] = e; }
        if (next < locks.length - 1) locks[next++].lock();
    }

    public static void main(String[] args) {
        Arrays.setAll(locks, i -> new ReentrantLock());
        new ReentrantLock().lock();
        overflow();
        System.out.println(Arrays.stream(overflows).filter(Objects::nonNull).flatMap(e -> Arrays.stream(e.getStackTrace()))
            .filter(frame -> frame.getClassName().endsWith("ReentrantLock$Sync")).count());
    }
}
