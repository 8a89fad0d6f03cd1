import java.util.concurrent.locks.LockSupport;

/** A thread runs compiled code that has a call inlined on a branch which that thread never takes. */
public class Branches {
    static volatile boolean warm;
    static volatile long sink;

    static void seldom() { LockSupport.unpark(Thread.currentThread()); }

    /** It must not be inlined. Its divisions take nearly all the time, and lead to no recorded place. */
    static long work(boolean aside, long x) {
        if (aside) {
            seldom();
            return x;
        }
        double d = x;
        d = 1e9 / (1e8 / (1e7 / (1e6 / (1e5 / (1e4 / (d + 1) + 2) + 3) + 4) + 5) + 6);
        d = 1e9 / (1e8 / (1e7 / (1e6 / (1e5 / (1e4 / (d + 1) + 2) + 3) + 4) + 5) + 6);
        d = 1e9 / (1e8 / (1e7 / (1e6 / (1e5 / (1e4 / (d + 1) + 2) + 3) + 4) + 5) + 6);
        return Double.doubleToRawLongBits(d) & 0xffff;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 500_000; i++) sink = work(i % 8 == 0, i);
        Fixture.start("worker", () -> {
            for (long x = 0, i = 0; ; i++) {
                x = work(false, x);
                if (i == 500_000) warm = true;
            }
        });
        while (!warm) Thread.sleep(1);
        Fixture.ready();
    }
}
