import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Has 4 MiB that only the queue of a blocked finalizer keeps, and 2 MiB in a list of objects that have finalizers too. */
public class Unfinalized {
    static final CountDownLatch blocked = new CountDownLatch(1);
    static final List<Resource> open = new ArrayList<>();

    static class Resource {
        final byte[] buffer = new byte[64 << 10];

        @Override protected void finalize() throws InterruptedException {
            blocked.countDown();
            Thread.sleep(Fixture.HOUR);
        }
    }

    static final class Abandoned extends Resource {}

    public static void main(String[] args) throws Exception {
        new Resource();
        System.gc();
        blocked.await();
        for (int i = 0; i < 32; i++) open.add(new Resource());
        for (int i = 0; i < 64; i++) new Abandoned();
        System.gc();
        Fixture.settle();
        Fixture.ready();
    }
}
