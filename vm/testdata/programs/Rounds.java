import java.util.Arrays;

/** Runs another program's main again and again, and prints the nanoseconds of each round on standard error. */
public class Rounds {
    interface Work { void run() throws Exception; }

    static void time(Work work) throws Exception {
        long end = System.nanoTime() + Long.getLong("seconds", 0) * 1_000_000_000;
        for (int round = 0; round < Integer.getInteger("rounds", 1) || System.nanoTime() < end; round++) {
            long start = System.nanoTime();
            work.run();
            System.err.println("round " + (System.nanoTime() - start));
        }
    }

    public static void main(String[] args) throws Exception {
        String[] rest = Arrays.copyOfRange(args, 1, args.length);
        if (args[0].equals("javac")) {
            var javac = java.util.spi.ToolProvider.findFirst("javac").get();
            time(() -> { if (javac.run(System.out, System.out, rest) != 0) throw new AssertionError(); });
        } else {
            var main = Class.forName(args[0]).getMethod("main", String[].class);
            time(() -> main.invoke(null, (Object) rest));
        }
    }
}
