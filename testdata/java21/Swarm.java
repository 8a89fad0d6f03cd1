import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/** Has as many virtual threads as its argument says, waiting in three ways, and among them two in a deadlock. */
public class Swarm {
    static final Semaphore permits = new Semaphore(0);

    static Object serve(int kind, CountDownLatch started) throws InterruptedException {
        started.countDown();
        switch (kind) {
            case 0 -> Thread.sleep(Fixture.HOUR);
            case 1 -> permits.acquire();
            default -> new CountDownLatch(1).await();
        }
        return null;
    }

    static void cross(String name, ReentrantLock first, ReentrantLock second, CountDownLatch both) {
        Thread.ofVirtual().name(name).start(() -> {
            first.lock();
            both.countDown();
            while (both.getCount() > 0) Thread.yield();
            second.lock();
        });
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch started = new CountDownLatch(count), both = new CountDownLatch(2);
        ReentrantLock left = new ReentrantLock(), right = new ReentrantLock();
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        for (int i = 0; i < count; i++) {
            int kind = i % 3;
            executor.submit(() -> serve(kind, started));
            if (i == count / 2) {
                cross("east", left, right, both);
                cross("west", right, left, both);
            }
        }
        started.await();
        while (!left.hasQueuedThreads() || !right.hasQueuedThreads()) Thread.sleep(1);
        Fixture.settle();
        Metronome.beat();
        java.lang.ref.Reference.reachabilityFence(executor);
    }
}
