import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/** Runs Hung, and writes what ThreadMXBean sees of it to the file that its argument names. */
public class SelfDump {
    public static void main(String[] args) throws Exception {
        Fixture.start("dumper", () -> {
            // Hung is ready when its main thread reads.
            for (;; Thread.sleep(50)) {
                ThreadInfo[] threads = ManagementFactory.getThreadMXBean().dumpAllThreads(true, true);
                if (!java.util.Arrays.toString(threads).contains("Fixture.ready")) continue;
                try (PrintStream out = new PrintStream(args[0], "UTF-8")) {
                    for (ThreadInfo thread : threads) out.print(thread);
                }
                System.out.println("DUMPED");
                return null;
            }
        });
        Hung.main(new String[0]);
    }
}
