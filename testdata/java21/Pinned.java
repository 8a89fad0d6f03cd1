import java.util.concurrent.CountDownLatch;

/** Pins both carriers of a JDK before 24, so that the thread that would release them never runs. */
public class Pinned {
    public static void main(String[] args) throws Exception {
        CountDownLatch pinned = new CountDownLatch(2), release = new CountDownLatch(1);
        for (int i = 0; i < 2; i++) {
            VirtualStuck.start("pinned-" + i, () -> {
                synchronized (Thread.currentThread().getName()) {
                    pinned.countDown();
                    release.await();
                    return null;
                }
            });
        }
        pinned.await();
        Thread.startVirtualThread(release::countDown);
        Fixture.settle();
        Fixture.ready();
    }
}
