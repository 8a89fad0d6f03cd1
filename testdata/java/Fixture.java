import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** What the test programs share. Each prints facts about itself, then READY, and lives until its stdin closes. */
final class Fixture {
    static final long HOUR = 3600_000;

    static Thread start(String name, Callable<?> work) {
        Thread thread = new Thread(() -> {
            try {
                work.call();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name);
        thread.start();
        return thread;
    }

    /** Returns once no other thread has moved for a while. */
    static void settle() throws InterruptedException {
        String last = "";
        for (int still = 0; still < 4; ) {
            Thread.sleep(50);
            Map<Long, String> stacks = new TreeMap<>();
            Thread.getAllStackTraces().forEach((thread, stack) -> {
                if (thread != Thread.currentThread()) stacks.put(thread.getId(), thread.getState() + Arrays.toString(stack));
            });
            String now = stacks.toString();
            still = now.equals(last) ? still + 1 : 0;
            last = now;
        }
    }

    static void ready() throws Exception {
        for (Thread thread : Thread.getAllStackTraces().keySet()) fact("thread", thread.getId());
        System.out.println("READY");
        while (System.in.read() >= 0) {}
        Runtime.getRuntime().halt(0);
    }

    static void fact(String key, Object value) { System.out.println(key + " " + value); }
}
