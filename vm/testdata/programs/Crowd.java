import java.util.concurrent.CountDownLatch;

/** Has the given number of platform threads alive at once. */
public class Crowd {
    public static void main(String[] args) throws Exception {
        var arrived = new CountDownLatch(Integer.parseInt(args[0]));
        for (long i = arrived.getCount(); i > 0; i--) {
            Thread.ofPlatform().daemon().start(() -> {
                arrived.countDown();
                while (true) java.util.concurrent.locks.LockSupport.park();
            });
        }
        arrived.await();
        System.out.println(Thread.activeCount());
    }
}
