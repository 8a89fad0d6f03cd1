import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

public class References {
    static Object resurrected;
    static final CountDownLatch finalized = new CountDownLatch(1);

    static class Finalizable {
        final String payload = "pay".concat("load");
        @Override @SuppressWarnings("removal") protected void finalize() { resurrected = payload; finalized.countDown(); }
    }

    static Reference<ClassLoader> loadAndDrop() throws Exception {
        Assembler loader = new Assembler().addClass("Transient", c -> {});
        loader.loadClass("Transient").getConstructor().newInstance();
        return new WeakReference<>(loader);
    }

    static boolean cleared(Reference<?> reference) throws Exception {
        for (int i = 0; i < 5 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        return reference.refersTo(null);
    }

    public static void main(String[] args) throws Exception {
        var queue = new ReferenceQueue<Object>();
        Object kept = new Object();
        int hash = kept.hashCode();
        var strong = new WeakReference<>(kept, queue);
        var weak = new WeakReference<>(new Object(), queue);
        var phantom = new PhantomReference<>(new Object(), queue);
        var soft = new SoftReference<>(new int[] {1});
        var cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        var beforeFinalizer = new WeakReference<>(new Finalizable());
        var map = new WeakHashMap<Object, String>(Map.of(kept, "kept", new Object(), "dropped"));
        System.gc();
        Show.value("queued", () -> Set.of(queue.remove(), queue.remove()).equals(Set.of(weak, phantom)));
        Show.value("cleared", () -> new Object[] {strong.get() == kept, weak.get(), phantom.refersTo(null), soft.get(), beforeFinalizer.get()});
        Show.effect("cleaner", cleaned::await);
        Show.value("finalizer", () -> { finalized.await(); return resurrected; });
        Show.value("weak map", () -> new ArrayList<>(map.values()));
        Show.value("hash survives moving", () -> kept.hashCode() == hash);
        Show.value("interned", () -> new String(new char[] {'z', 'q'}).intern() == new String("zq".toCharArray()).intern());
        Show.value("class unloading", () -> cleared(loadAndDrop()));

        Assembler loader = new Assembler().addClass("Kept", c -> {});
        Object instance = loader.loadClass("Kept").getConstructor().newInstance();
        var stillLoaded = new WeakReference<>(loader);
        loader = null;
        Show.value("an instance keeps its loader", () -> cleared(stillLoaded) + " " + instance.getClass().getName());

        Object[] old = new Object[5000];
        System.gc();
        for (int i = 0; i < 50_000; i++) old[i * 7 % old.length] = new long[] {i};
        Show.value("old to young", () -> Arrays.stream(old).mapToLong(o -> ((long[]) o)[0]).sum());
    }
}
