import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Platform and virtual threads share monitors while they are interrupted, inspected and collected. */
public class Races {
    static final Object[] locks = {new Object(), new Object(), new Object()};
    static final long[] counts = new long[locks.length];
    static final AtomicLong total = new AtomicLong();
    static volatile boolean stop;

    static void step(Random random) throws InterruptedException {
        int i = random.nextInt(locks.length);
        synchronized (locks[i]) {
            long seen = counts[i];
            switch (random.nextInt(8)) {
                case 0 -> Thread.yield();
                case 1 -> locks[i].hashCode();
                case 2 -> { locks[i].wait(1); seen = counts[i]; }
                case 3 -> locks[i].notify();
                case 4 -> { synchronized (locks[i]) { locks[i].notifyAll(); } }
                default -> new byte[random.nextInt(2000)].clone();
            }
            counts[i] = seen + 1;
            total.incrementAndGet();
        }
    }

    static void work() {
        while (!stop) {
            try { step(ThreadLocalRandom.current()); } catch (InterruptedException e) { continue; }
        }
    }

    public static void main(String[] args) throws Exception {
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < 16; i++) threads.add((i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(Races::work));
        Random random = new Random(1);
        for (int round = 0; round < Integer.getInteger("rounds", 300); round++) {
            threads.get(random.nextInt(threads.size())).interrupt();
            threads.get(random.nextInt(threads.size())).getStackTrace();
            if (round % 50 == 0) System.gc();
            if (round % 20 == 0) ManagementFactory.getThreadMXBean().dumpAllThreads(true, true);
            Thread.sleep(0, 200_000);
        }
        stop = true;
        for (Thread t : threads) t.join();
        System.out.println("lost updates: " + (total.get() - Arrays.stream(counts).sum()));
    }
}
