import java.util.concurrent.CountDownLatch;

/** Has as many threads as its first argument says, each some calls deep. Further arguments name more of them, in UTF-16 hex. */
public class Crowd {
    static final CountDownLatch never = new CountDownLatch(1);

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]), depth = Integer.getInteger("depth", 10);
        CountDownLatch started = new CountDownLatch(count + args.length - 1);
        for (int i = 0; i < count; i++) Fixture.start("worker-" + i, () -> descend(depth, started));
        for (int i = 1; i < args.length; i++) {
            StringBuilder name = new StringBuilder();
            for (int at = 0; at < args[i].length(); at += 4) name.append((char) Integer.parseInt(args[i].substring(at, at + 4), 16));
            Fixture.start(name.toString(), () -> descend(0, started));
        }
        started.await();
        Fixture.settle();
        Fixture.ready();
    }

    static Object descend(int depth, CountDownLatch started) throws Exception {
        if (depth > 0) return descend(depth - 1, started);
        started.countDown();
        never.await();
        return null;
    }
}
