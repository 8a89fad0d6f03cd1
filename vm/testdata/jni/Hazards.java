import java.util.*;
import java.util.concurrent.*;

public class Hazards {
    static native void profile();
    static native long samples();
    static native int useStack(int kilobytes);
    static native void allowThreads(boolean allowed);
    static native int field(Object object, String name, boolean isStatic);
    static native Class<?> find(String name);
    static native void hold(byte[] array);
    static native boolean isHolding();
    static native void release();

    interface Constants { int shared = 5; }
    static class Base { int hidden = 1; static int other = 2; int shared = 6; }
    static class Derived extends Base implements Constants { static int hidden = 3; int other = 4; }

    static volatile Object sink;

    static void work() {
        var recent = new HashMap<Integer, String>();
        for (int i = 0; i < 2000; i++) {
            recent.put(i % 100, String.format("%05d", i));
            if (i % 100 == 0) Thread.yield();
        }
        sink = recent;
    }

    static void underAProfiler() {
        profile();
        while (samples() < 300) {
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 10; i++) threads.submit(Hazards::work);
                System.gc();
            }
        }
        System.out.println("sampled");
    }

    /** The region lasts until other work is done: first garbage that dies young, and then work that needs the whole heap collected. */
    static void besideACriticalRegion() throws InterruptedException {
        for (int round = 0; round < 4; round++) {
            sink = new byte[2 << 20]; // so that a full collection has reason to move the array
            byte[] array = new byte[5 << 20];
            var holder = Thread.ofPlatform().start(() -> hold(array));
            while (!isHolding()) Thread.sleep(1);
            for (int i = 0; i < 20_000; i++) sink = new byte[10_000];
            var collector = Thread.ofPlatform().start(round % 2 == 0 ? System::gc : () -> {
                for (int i = 0; i < 20; i++) sink = new byte[12 << 20];
            });
            collector.join(100);
            release();
            holder.join();
            collector.join();
            System.out.println(array[0]);
        }
    }

    static void deepInNativeCode() throws InterruptedException {
        System.out.println(useStack(20_000)); // within -Xss
        var deep = new Thread(null, () -> System.out.println(useStack(90_000)), "deep", 100 << 20);
        deep.start();
        deep.join();
    }

    static void withoutThreads() throws InterruptedException {
        var limited = new CountDownLatch(1);
        var workers = new ArrayList<Thread>();
        for (int i = 0; i < 20; i++) workers.add(Thread.ofPlatform().start(() -> {
            while (limited.getCount() > 0) Thread.yield();
            work();
        }));
        var refused = new Thread(() -> System.out.println("ran after all"));
        allowThreads(false);
        try {
            refused.start();
        } catch (OutOfMemoryError e) {
            System.out.println(e + ", " + refused.getState());
        }
        limited.countDown();
        for (var worker : workers) worker.join();
        allowThreads(true);
        refused.start();
        refused.join();
    }

    static void lookUp() {
        for (String name : List.of("hidden", "other", "shared"))
            System.out.println(name + " " + field(new Derived(), name, false) + " " + field(new Derived(), name, true));
        for (String name : List.of("Ljava/lang/String;", "[Ljava/lang/String;", "LHazards$Base;", "I", "Lmissing;")) {
            try {
                System.out.println(find(name));
            } catch (NoClassDefFoundError e) {
                System.out.println(e.getClass());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        Hazards.class.getDeclaredMethod(args[0]).invoke(null);
    }
}
