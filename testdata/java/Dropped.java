/** Stops in frames whose variables are dead: some that were compiled, in each way, and one that never was. */
public class Dropped {
    static volatile long sink;

    /** The branch that was never taken makes the frame an interpreted one again. */
    void trapped(String request, int count, long id, double share, int zero, Object none) throws InterruptedException {
        sink = request.length() + id + (long) share;
        if (count == 7) Thread.sleep(Fixture.HOUR);
        sink = zero + (none == null ? 0 : 1);
    }

    /** The loop is replaced on the stack, and leaves by a path that was not compiled. */
    static void looping(String request, int count) throws InterruptedException {
        for (int i = 0; i < 200_000; i++) sink++;
        Thread.sleep(Fixture.HOUR);
    }

    static void cold(String none, int zero, String request) throws InterruptedException {
        Thread.sleep(Fixture.HOUR);
    }

    public static void main(String[] args) throws Exception {
        Dropped subject = new Dropped();
        for (int i = 0; i < 30_000; i++) subject.trapped("warm", 1, 1, 1, 0, null);
        Fixture.start("trapped", () -> {
            subject.trapped("GET /pay", 7, 1L << 40, 0.5, 0, null);
            return null;
        });
        Fixture.start("looping", () -> {
            looping("GET /pay", 7);
            return null;
        });
        Fixture.start("cold", () -> {
            cold(null, 0, "GET /pay");
            return null;
        });
        Fixture.settle();
        Fixture.ready();
    }
}
