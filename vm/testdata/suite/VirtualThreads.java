import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static int counter;

    static long deep(int depth, String text, double weight) {
        if (depth == 0) { Thread.yield(); return 0; }
        long[] local = {depth};
        return deep(depth - 1, text, weight) + local[0] + text.length() + (long) weight;
    }

    static class Pinned { static int value; static { try { Thread.sleep(5); value = 9; } catch (InterruptedException e) { throw new Error(e); } } }

    public static void main(String[] args) throws Exception {
        var sum = new AtomicLong();
        Object lock = new Object();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 300; i++) {
                int id = i;
                executor.submit(() -> { Thread.sleep(1); return sum.addAndGet(deep(id % 40, "t" + id, 2.5)); });
                executor.submit(() -> { synchronized (lock) { int seen = counter; Thread.yield(); counter = seen + 1; } });
            }
            Show.value("scoped", () -> executor.submit(() -> ScopedValue.where(USER, "duke").call(() -> { Thread.sleep(1); return USER.get(); })).get());
            Show.value("pinned", () -> executor.submit(() -> Pinned.value).get());
            Show.value("throws", () -> executor.submit(() -> { Thread.yield(); throw new IllegalStateException("late"); }).get());
        }
        Show.value("results", () -> sum + " " + counter);

        // More waiters than carriers, so each must unmount.
        var waiters = new ArrayList<Thread>();
        for (int i = 0; i < 300; i++) {
            waiters.add(Thread.startVirtualThread(() -> {
                synchronized (lock) {
                    try { while (counter != 0) lock.wait(); } catch (InterruptedException e) { System.out.println("interrupted"); }
                }
            }));
        }
        for (Thread t : waiters) while (t.getState() != Thread.State.WAITING) Thread.yield();
        System.gc();
        waiters.getFirst().interrupt();
        waiters.getFirst().join();
        synchronized (lock) { counter = 0; lock.notifyAll(); }
        for (Thread t : waiters) t.join();

        Thread parked = Thread.startVirtualThread(() -> LockSupport.park());
        while (parked.getState() != Thread.State.WAITING) Thread.yield();
        Show.value("parked stack", () -> Arrays.stream(parked.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        LockSupport.unpark(parked);
        parked.join();
        Thread.startVirtualThread(() -> {
            System.out.println(Arrays.stream(new Throwable().getStackTrace()).map(StackTraceElement::getMethodName).toList());
            System.out.println(StackWalker.getInstance().walk(s -> s.map(StackWalker.StackFrame::getMethodName).toList()).toString());
        }).join();
    }
}
