import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.concurrent.*;

/** Leaks in the way that each line of its input names, beside a cache that is larger than any leak and does not grow. */
public class Leaky {
    static final class Cached { final byte[] page = new byte[4000]; }
    static final class Order { final String id; final byte[] lines = new byte[100]; Order(int i) { id = "order " + i; } }
    static final class Orders { final Map<String, Order> byId = new ConcurrentHashMap<>(); final List<Order> recent = new LinkedList<>(); }
    static final class Event { long time; }
    static final class Link { Link next; long value; }
    static final class Job implements Runnable { final byte[] input = new byte[100]; public void run() {} }
    static final class Buffer { final byte[] bytes = new byte[200_000]; }
    static final class User { final Map<String, Object> attributes = new HashMap<>(); final Object site = cache; }
    static final class Tree { final List<Tree> children = new ArrayList<>(); }
    static final class Row { long key; }
    public static final class Plugin { static final byte[] TABLE = new byte[50_000]; }

    static final Map<Integer, Cached> cache = new HashMap<>();
    static final Orders orders = new Orders();
    static final Map<String, List<Event>> byTopic = new TreeMap<>();
    static final ThreadLocal<Buffer> BUFFER = ThreadLocal.withInitial(Buffer::new);
    static final ExecutorService mailer = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    static final Set<User> users = Collections.synchronizedSet(new HashSet<>());
    static final List<Object> listeners = new CopyOnWriteArrayList<>();
    static final StringBuilder log = new StringBuilder();
    static final Tree root = new Tree();
    static final List<SoftReference<Buffer>> spare = new ArrayList<>();
    static Link head;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 3000; i++) cache.put(i, new Cached());
        List<Row> rows = new ArrayList<>();
        Scanner input = new Scanner(System.in);
        for (System.out.println("READY"); input.hasNextLine(); System.out.println("READY")) {
            String way = input.nextLine();
            if (way.equals("local")) for (int i = 0; i < 50_000; i++) rows.add(new Row());
            else leak(way);
        }
        Runtime.getRuntime().halt(rows.size() & 0);
    }

    static void leak(String way) throws Exception {
        switch (way) {
            case "shared":
                for (int i = 0; i < 10_000; i++) { Order order = new Order(i); orders.byId.put(order.id, order); orders.recent.add(order); }
                break;
            case "nested":
                for (int i = 0; i < 50_000; i++) byTopic.computeIfAbsent("topic " + i % 500, topic -> new ArrayList<>()).add(new Event());
                break;
            case "chain":
                for (int i = 0; i < 50_000; i++) { Link link = new Link(); link.next = head; head = link; }
                break;
            case "backlog":
                mailer.submit(() -> { Thread.sleep(Fixture.HOUR); return null; });
                for (int i = 0; i < 10_000; i++) mailer.submit(new Job());
                break;
            case "thread-local":
                CountDownLatch filled = new CountDownLatch(12);
                for (int i = 0; i < 12; i++) Fixture.start("web-" + i, () -> { BUFFER.get(); filled.countDown(); Thread.sleep(Fixture.HOUR); return null; });
                filled.await();
                break;
            case "owners":
                for (int i = 0; i < 2000; i++) { User user = new User(); users.add(user); for (int j = 0; j < 5; j++) user.attributes.put("k" + j, new Event()); }
                break;
            case "within":
                // Now the users stay as many, and what they hold grows.
                for (User user : users) for (int j = 5; j < 15; j++) user.attributes.put(("k" + j).intern(), new Event());
                break;
            case "loaders":
                URL classes = new java.io.File(System.getProperty("java.class.path").split(":")[0]).toURI().toURL();
                for (int i = 0; i < 20; i++) listeners.add(new URLClassLoader(new URL[] {classes}, null).loadClass("Leaky$Plugin").getConstructor().newInstance());
                break;
            case "text":
                for (int i = 0; i < 100_000; i++) log.append("line ").append(i);
                break;
            case "tree":
                List<Tree> all = new ArrayList<>(Arrays.asList(root));
                for (int i = 0; i < 20_000; i++) { Tree tree = new Tree(); all.get(i / 3).children.add(tree); all.add(tree); }
                break;
            default:
                for (int i = 0; i < 10; i++) spare.add(new SoftReference<>(new Buffer()));
        }
    }
}
