import java.util.concurrent.CountDownLatch;

/** Blocks the finalizer thread, with seven objects queued behind it. It also holds an array that spans several G1 regions. */
public class Finalizing {
    static final CountDownLatch blocked = new CountDownLatch(1);
    static final long[] large = new long[500_000];

    static final class Slow {
        @Override protected void finalize() throws InterruptedException {
            blocked.countDown();
            Thread.sleep(Fixture.HOUR);
        }
    }

    static final class Queued {
        @Override protected void finalize() { blocked.countDown(); }
    }

    public static void main(String[] args) throws Exception {
        new Slow();
        System.gc();
        blocked.await();
        for (int i = 0; i < 7; i++) new Queued();
        System.gc();
        while (java.lang.management.ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount() < 7) Thread.sleep(10);
        Fixture.settle();
        Fixture.ready();
    }
}
