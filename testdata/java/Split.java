import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Spends its time in known shares, which it measures itself. "counted" is a loop without a safepoint, and "inlined"
 * is inlined into its caller. The arguments are the numbers of working threads and of sleeping ones.
 * For each line on stdin it prints the shares and the rounds since the line before.
 */
public class Split {
    static final Semaphore permits = new Semaphore(0);
    static final java.lang.management.ThreadMXBean clock = java.lang.management.ManagementFactory.getThreadMXBean();
    static final long[] spent = new long[3];
    static long rounds;
    static volatile long sink;

    static long counted(long x) {
        for (int i = 0; i < 600_000; i++) x = x * 31 + (x >>> 7) ^ i;
        return x;
    }

    static long inlined(long x) {
        for (int i = 0; i < 3000; i++) x = x * 31 + (x >>> 7) ^ i;
        return x;
    }

    static long calling(long x) {
        for (int i = 0; i < 100; i++) x = inlined(x);
        return x;
    }

    static long inNative(long x) {
        java.util.zip.Adler32 sum = new java.util.zip.Adler32();
        for (int i = 0; i < 5000; i++) sum.update((int) x + i);
        return sum.getValue();
    }

    static void round() {
        long t0 = clock.getCurrentThreadCpuTime(), x = counted(t0);
        long t1 = clock.getCurrentThreadCpuTime(), y = calling(x);
        long t2 = clock.getCurrentThreadCpuTime(), z = inNative(y);
        long t3 = clock.getCurrentThreadCpuTime();
        sink = z;
        synchronized (spent) {
            spent[0] += t1 - t0;
            spent[1] += t2 - t1;
            spent[2] += t3 - t2;
            rounds++;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Integer.parseInt(args[1]); i++) Fixture.start("sleeper-" + i, () -> { for (;;) LockSupport.park(); });
        Fixture.start("borrower", () -> { for (;;) permits.acquire(); });
        for (int i = 0; i < 300; i++) round();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Runnable work = () -> { for (;;) round(); };
            if (Boolean.getBoolean("virtual")) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
            else new Thread(work, "worker-" + i).start();
        }
        do {
            synchronized (spent) {
                double all = spent[0] + spent[1] + spent[2];
                Fixture.fact("Split.counted", 100 * spent[0] / all);
                Fixture.fact("Split.calling", 100 * spent[1] / all);
                Fixture.fact("Split.inNative", 100 * spent[2] / all);
                Fixture.fact("rounds", rounds);
                java.util.Arrays.fill(spent, rounds = 0);
            }
            System.out.println("READY");
        } while (System.in.read() >= 0);
        Runtime.getRuntime().halt(0);
    }
}
