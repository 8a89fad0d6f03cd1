import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Holds objects in every way that a heap can, among garbage, after collections that have moved them. */
public class Leak {
    enum Colour { RED, GREEN }
    static final class Item { final int number; final byte[] payload = new byte[1000]; Item(int number) { this.number = number; } }
    static class Base { int shadowed = 1; }
    static final class Order extends Base {
        int shadowed = 2;
        boolean paid = true; byte level = -3; char grade = '\u00e9'; short count = -300; long id = 1L << 40; float ratio = 1.5f; double price = -2.25;
        String note = "secret \u7ebf\ud83d\ude00"; Integer boxed = 7; Colour colour = Colour.GREEN; Object nothing;
        final List<Item> items = new ArrayList<>();
        final int[] numbers = {1, -2, 3};
    }
    static final class Link { Link next; }
    static final class Garbage { final long[] padding = new long[8]; }
    static final class InFrame {}
    static final class InCompiledFrame { int uses; }
    static final class OutOfScope {}
    static final class Softly {}
    static final class Weakly {}
    static final class Captured {}
    public static final class Loaded {}

    static final Map<String, Order> cache = new HashMap<>();
    static final Map<String, Object> collections = new LinkedHashMap<>();
    static final byte[] humongous = new byte[3 << 20];
    static final ReentrantLock lock = new ReentrantLock();
    static final List<Object> loaded = new ArrayList<>();
    static Link chain;
    static Object softly, weakly, sink;
    static Supplier<Object> lambda;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 50; i++) {
            Order order = new Order();
            for (int j = 0; j < 100; j++) { order.items.add(new Item(j)); sink = new Garbage(); }
            cache.put("key " + i, order);
        }
        for (int i = 0; i < 20000; i++) { Link link = new Link(); link.next = chain; chain = link; sink = new Garbage(); }
        collect();
        Captured captured = new Captured();
        lambda = () -> captured;
        softly = new SoftReference<>(new Softly());
        for (int i = 0; i < 20; i++) { Object instance = load(); if (i < 2) loaded.add(instance); }

        CountDownLatch held = new CountDownLatch(2);
        for (int i = 0; i < 20000; i++) compiled(0, held);
        Fixture.start("interpreted", () -> interpreted(held));
        Fixture.start("compiled", () -> compiled(Fixture.HOUR, held));
        Fixture.start("blocked", () -> { held.await(); lock.lock(); return null; });
        held.await();
        Fixture.settle();
        // Concurrent collectors move objects and leave the references to them stale.
        System.gc();
        for (int i = 0; i < 100000; i++) sink = new Garbage();
        System.gc();
        weakly = new WeakReference<>(new Weakly());
        for (int i = 0; i < 1000; i++) sink = new Garbage();
        sink = null;
        Fixture.settle();
        Fixture.ready();
    }

    static void collect() {
        List<Collection<Integer>> sequences = Arrays.asList(new ArrayList<>(), new LinkedList<>(), new Vector<>(), new ArrayDeque<>(),
            new CopyOnWriteArrayList<>(), new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(), new ArrayBlockingQueue<>(40),
            new ConcurrentLinkedQueue<>(), new PriorityQueue<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>());
        for (Collection<Integer> sequence : sequences) {
            // Taking some out first makes the rings wrap.
            for (int i = 0; i < 50; i++) { sequence.add(i); if (i < 20) sequence.remove(i); }
            collections.put(sequence.getClass().getSimpleName(), sequence);
        }
        List<Map<Object, Integer>> maps = Arrays.asList(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new Hashtable<>(),
            new ConcurrentHashMap<>(), new IdentityHashMap<>());
        for (Map<Object, Integer> map : maps) {
            // Keys that collide turn the bins into trees.
            for (int i = 20; i < 50; i++) map.put((long) i << 32 | i, i);
            collections.put(map.getClass().getSimpleName(), map);
        }
    }

    static Object load() throws Exception {
        URL classes = new java.io.File(System.getProperty("java.class.path").split(":")[0]).toURI().toURL();
        return new URLClassLoader(new URL[] {classes}, null).loadClass("Leak$Loaded").getConstructor().newInstance();
    }

    static Object interpreted(CountDownLatch held) throws Exception {
        InFrame kept = new InFrame();
        lock.lock();
        { OutOfScope stale = new OutOfScope(); }
        { long reusesItsSlot = 1; }
        held.countDown();
        Thread.sleep(Fixture.HOUR);
        return kept;
    }

    static Object compiled(long millis, CountDownLatch held) throws Exception {
        InCompiledFrame kept = new InCompiledFrame();
        sink = kept;
        pause(millis, held);
        return kept;
    }

    static void pause(long millis, CountDownLatch held) throws Exception {
        if (millis > 0) { held.countDown(); Thread.sleep(millis); }
    }
}
