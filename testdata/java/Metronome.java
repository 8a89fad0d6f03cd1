/** Is a Crowd with one more thread, which measures pauses. For each line on stdin it prints the longest since the last, in microseconds. */
public class Metronome {
    static volatile long longest;

    public static void main(String[] args) throws Exception {
        java.util.concurrent.CountDownLatch started = new java.util.concurrent.CountDownLatch(Integer.parseInt(args[0]));
        for (long i = started.getCount(); i > 0; i--) Fixture.start("worker-" + i, () -> Crowd.descend(10, started));
        started.await();
        beat();
    }

    /** Stands in for Fixture.ready in a program whose pauses are measured. */
    static void beat() throws Exception {
        Fixture.start("metronome", () -> {
            for (long last = System.nanoTime(); ; ) {
                java.util.concurrent.locks.LockSupport.parkNanos(200_000);
                long now = System.nanoTime();
                longest = Math.max(longest, now - last);
                last = now;
            }
        });
        do {
            Thread.sleep(20);
            Fixture.fact("pause", longest / 1000);
            longest = 0;
            System.out.println("READY");
        } while (System.in.read() >= 0);
        Runtime.getRuntime().halt(0);
    }
}
