import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Parks as many virtual threads as its argument says, deadlocks four more, and keeps one mounted. */
public class Virtual {
    static final class Token {}
    static final class Gate {}

    static final Object blocker = new Object();
    static volatile boolean pinned;

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch parked = new CountDownLatch(count);
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            Runnable work = () -> { threads[index] = Thread.currentThread(); descend(index % 7, parked, new Token()); };
            if (i % 2 == 0) Thread.startVirtualThread(work); else executor.execute(work);
            // Chunks that a collection has seen keep their references in another form.
            if (i == count / 2) System.gc();
        }
        parked.await();

        Lock first = new ReentrantLock(), second = new ReentrantLock();
        CountDownLatch locks = new CountDownLatch(2), monitors = new CountDownLatch(2);
        Thread[] stuck = {
            start("lock-1", () -> { first.lock(); meet(locks); second.lock(); }),
            start("lock-2", () -> { second.lock(); meet(locks); first.lock(); }),
            start("monitor-1", () -> lockBoth(Token.class, Gate.class, monitors)),
            start("monitor-2", () -> lockBoth(Gate.class, Token.class, monitors)),
        };
        start("mounted", () -> resumeAndPin(30));
        locks.await();
        monitors.await();
        while (!pinned || !((ReentrantLock) first).hasQueuedThreads()
                || !((ReentrantLock) second).hasQueuedThreads()
                || stuck[2].getState() != Thread.State.BLOCKED || stuck[3].getState() != Thread.State.BLOCKED) Thread.sleep(10);
        for (Thread thread : threads) while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (int i = 0; i < count; i += Math.max(1, count / 50)) {
            StringBuilder calls = new StringBuilder();
            for (StackTraceElement e : threads[i].getStackTrace()) calls.append(' ').append(e.getMethodName()).append(':').append(e.getLineNumber());
            Fixture.fact("stack", threads[i].threadId() + calls.toString());
        }
        Fixture.settle();
        Fixture.ready();
    }

    static int descend(int depth, CountDownLatch parked, Token token) {
        if (depth > 0) return descend(depth - 1, parked, token) + 1;
        parked.countDown();
        while (token != null && Thread.currentThread().isVirtual()) LockSupport.park(blocker);
        return token.hashCode();
    }

    /** Leaves most of its frames in the heap, since only the top ones come back after a yield. */
    static int resumeAndPin(int depth) {
        if (depth > 0) return resumeAndPin(depth - 1) + 1;
        LockSupport.parkNanos(1_000_000);
        pinned = true;
        return Pinned.value;
    }

    /** A thread cannot leave its carrier from inside a class initialiser. */
    static final class Pinned {
        static int value;
        static { while (value == 0) LockSupport.park(); }
    }

    static void lockBoth(Object first, Object second, CountDownLatch both) {
        synchronized (first) {
            meet(both);
            synchronized (second) { pinned = false; }
        }
    }

    static void meet(CountDownLatch both) {
        both.countDown();
        while (both.getCount() > 0) LockSupport.parkNanos(1_000_000);
    }

    static Thread start(String name, Runnable work) { return Thread.ofVirtual().name(name).start(work); }
}
