import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A healthy heap that is never still. It has exactly COUNT objects of Kept, which it moves among new holders, while it
 * allocates arrays of every size, unloads classes of several sizes, collects, and parks virtual threads where there are any.
 */
public class Churn {
    static final int COUNT = 50_000;

    static final class Kept {}

    static final class Holder {
        final Kept kept;
        final Object padding;

        Holder(Kept kept, Object padding) {
            this.kept = kept;
            this.padding = padding;
        }
    }

    public static class Small {}

    public static class Large {
        long a, b, c, d, e;
    }

    static final class Loader extends ClassLoader {
        Object make(byte[] file) throws Exception { return defineClass(null, file, 0, file.length).getConstructor().newInstance(); }
    }

    static final Holder[] holders = new Holder[COUNT];
    static volatile Object sink;

    static int random(int bound) { return ThreadLocalRandom.current().nextInt(bound); }

    static void replace(Object padding) {
        int i = random(COUNT);
        holders[i] = new Holder(holders[i].kept, padding);
    }

    static byte[] classFile(String name) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Churn.class.getResourceAsStream("Churn$" + name + ".class")) {
            for (int b; (b = in.read()) >= 0; ) bytes.write(b);
        }
        return bytes.toByteArray();
    }

    static void repeat(String name, int pause, Callable<?> work) {
        Fixture.start(name, () -> {
            for (;; Thread.sleep(pause)) work.call();
        });
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < COUNT; i++) holders[i] = new Holder(new Kept(), null);
        for (int i = 0; i < 2; i++) {
            repeat("allocator", 2, () -> {
                for (int j = 0; j < 3000; j++) replace(j % 2 == 0 ? new byte[random(600)] : new Object[random(9)]);
                return sink = new long[random(100_000)];
            });
        }
        byte[][] files = {classFile("Small"), classFile("Large")};
        repeat("loader", 3, () -> {
            for (int j = 0; j < 5; j++) replace(new Loader().make(files[random(2)]));
            return null;
        });
        repeat("starter", 2, () -> {
            Fixture.start("short-lived", () -> sink = new int[100]).join();
            return null;
        });
        repeat("collector", 200, () -> {
            System.gc();
            return null;
        });
        if (Double.parseDouble(System.getProperty("java.specification.version")) >= 21) {
            ExecutorService virtual = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            repeat("submitter", 5, () -> {
                List<Future<?>> tasks = new ArrayList<>();
                for (int j = 0; j < 100; j++) {
                    tasks.add(virtual.submit(() -> {
                        for (int k = 0; k < 3; k++, Thread.yield()) replace(new int[random(20)]);
                        Thread.sleep(random(3));
                        return null;
                    }));
                }
                for (Future<?> task : tasks) task.get();
                return null;
            });
        }
        Fixture.ready();
    }
}
