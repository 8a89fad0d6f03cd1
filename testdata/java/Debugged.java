import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

/** Has some of everything that a debugger shows, and a deadlock. With an argument, it also has an array of that many bytes. */
public class Debugged {
    interface Named { String name(); }

    enum Colour { RED, GREEN { @Override public String toString() { return "grass"; } } }

    static class Base { protected int hidden = 1; }

    static final class Account<T extends Comparable<T>> extends Base implements Named, Cloneable {
        static int opened;
        static final String BANK = "Caf\u00e9 \u4e16\u754c \ud83d\ude00 \0 bank";
        private int hidden = 2;
        final String name;
        volatile long balance = Long.MIN_VALUE;
        transient List<T> history = new ArrayList<>();
        boolean open = true;
        byte small = -7;
        char initial = '\u03a9';
        short year = -2024;
        float rate = 0.1f;
        double limit = -1e300;
        int[][] grid = {{1, 2}, null, {-3}};
        Object[] others = {Colour.RED, int.class, String[].class, new char[] {'a', '\uffff'}, new boolean[] {true, false},
            new long[] {-1}, new double[] {0.5}, new float[] {-0f}, new short[] {-2}, new byte[] {-3}, new int[0]};

        Account(String name) {
            this.name = name;
            opened++;
        }

        public String name() { return name; }

        int inherited() { return super.hidden; }

        <R> Object transfer(Account<T> to, long amount, double fee, List<R> notes) throws Exception {
            synchronized (this) {
                int attempt = 3;
                both.countDown();
                both.await();
                synchronized (to) {
                    return attempt + amount + fee + notes.size();
                }
            }
        }

        native void audit();
    }

    static final class Loader extends ClassLoader {
        static final String MAP = "SMAP\nDebugged.java\nJSP\n*S JSP\n*F\n1 page.jsp\n*L\n1#1,500:1\n*E\n";

        /** Defines an empty class that has a source debug extension, as a JSP's has. */
        Class<?> page() throws Exception {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeInt(0xcafebabe);
            for (int number : new int[] {0, 52, 6}) out.writeShort(number);
            for (String text : new String[] {"Debugged$Jsp", "java/lang/Object", "SourceDebugExtension"}) {
                out.write(1);
                out.writeUTF(text);
            }
            out.write(new byte[] {7, 0, 1, 7, 0, 2});
            // Its flags, itself, its superclass, no interfaces, fields or methods, and one attribute.
            for (int number : new int[] {0x21, 4, 5, 0, 0, 0, 1, 3}) out.writeShort(number);
            out.writeInt(MAP.length());
            out.writeBytes(MAP);
            defineClass(null, bytes.toByteArray(), 0, bytes.size());
            return Class.forName("Debugged$Jsp", true, this);
        }
    }

    static final class Doubled extends ArrayList<Object> {
        @Override public int size() { return 2 * super.size(); }
    }

    static final CountDownLatch both = new CountDownLatch(2);
    static final Account<String> alice = new Account<>("alice"), bob = new Account<>("bob");
    static final Object bell = new Object(), outer = new Object();
    static final Object[] refused = {Colour.GREEN, new Doubled(), Arrays.asList(Colour.GREEN)};
    static final ThreadGroup tellers = new ThreadGroup(new ThreadGroup("branch"), "tellers");
    static final Thread unstarted = new Thread("unstarted"), ended = new Thread("ended");
    static final Thread[] virtual = new Thread[1];
    static Class<?> page;
    static byte[] large;

    /** What an IDE calls methods of, and what they return. A map's items are its entries. */
    static Object[] samples;
    static String[] texts;
    static String[][] items;

    static void makeSamples() throws Exception {
        List<Object> list = Arrays.asList("a", 1, null, 2.5);
        Map<String, Object> map = new TreeMap<>();
        map.put("k", list);
        map.put("n", -0.0f);
        List<Object> all = new ArrayList<>(Arrays.asList(
            "text", true, (byte) -1, (short) 2, '\u00e9', -3, 4L, 1e7f, 0.1f, 1e-4, 100.0, 1.25e21, Double.NaN, Colour.RED,
            new AtomicInteger(5), new AtomicLong(-6), new AtomicBoolean(true), new AtomicReference<>("in"),
            new StringBuilder("caf\u00e9"), new StringBuffer("\u4e16x"), new File("/a/b"), Optional.of(1), Optional.empty(),
            BigInteger.ZERO, new BigInteger("-123456789012345678901234567890"), new BigDecimal("-0.050"), new BigDecimal("12E+3"),
            new BigDecimal("1E-9"), new BigDecimal("123456789012345678901234.5"), new UUID(-1, 2), Instant.ofEpochSecond(1700000000, 120000),
            LocalDateTime.of(2024, 2, 9, 3, 4), LocalDateTime.of(987, 2, 9, 3, 4, 0, 5000000), new IllegalStateException("why"), new Error(),
            list, new ArrayList<>(list), new LinkedList<>(list), new Vector<>(list), new HashSet<>(list), new CopyOnWriteArraySet<>(list),
            new ArrayDeque<>(map.keySet()), new LinkedBlockingQueue<>(map.keySet()), Collections.unmodifiableList(list),
            Collections.emptyList(), Collections.singleton("one"), Collections.emptyMap(), Collections.singletonMap("k", "v"),
            map, new HashMap<>(map), new LinkedHashMap<>(map), new ConcurrentHashMap<>(map), new ConcurrentHashMap<>(map).keySet(),
            new IdentityHashMap<>(map), Collections.synchronizedMap(map), Collections.unmodifiableMap(map)));
        if (!System.getProperty("java.version").startsWith("1.")) {
            all.add(List.class.getMethod("of", Object.class).invoke(null, "only"));
            all.add(List.class.getMethod("of", Object.class, Object.class).invoke(null, "one", "two"));
            all.add(Map.class.getMethod("of", Object.class, Object.class).invoke(null, "k", "v"));
        }
        samples = all.toArray();
        texts = all.stream().map(Object::toString).toArray(String[]::new);
        items = all.stream()
            .map(o -> o instanceof Map ? ((Map<?, ?>) o).entrySet() : o)
            .map(o -> o instanceof Collection ? ((Collection<?>) o).stream().map(String::valueOf).toArray(String[]::new) : null)
            .toArray(String[][]::new);
    }

    static Object listen(int depth) throws Exception {
        synchronized (outer) {
            if (depth > 0) return listen(depth - 1);
            synchronized (bell) {
                bell.wait();
                return null;
            }
        }
    }

    static void rest(char mark, float share, Object held) {
        for (;;) LockSupport.park(held);
    }

    public static void main(String[] args) throws Exception {
        makeSamples();
        page = new Loader().page();
        if (args.length > 0) {
            large = new byte[Integer.parseInt(args[0])];
            large[large.length - 1] = 42;
        }
        alice.history.add("opened");
        ended.start();
        ended.join();
        Fixture.start("payer", () -> alice.transfer(bob, 100, 0.25, Arrays.asList("rent")));
        Fixture.start("payee", () -> bob.transfer(alice, -1L << 40, 0, new ArrayList<Integer>()));
        Fixture.start("listener", () -> listen(2));
        Fixture.start("sleeper", () -> {
            Thread.sleep(Fixture.HOUR);
            return null;
        });
        new Thread(tellers, () -> rest('x', 0.5f, alice), "teller").start();
        if (Double.parseDouble(System.getProperty("java.specification.version")) >= 21) {
            Runnable work = () -> rest('v', 1.5f, bob);
            virtual[0] = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
            virtual[0].setName("virtual teller");
            while (virtual[0].getState() != Thread.State.WAITING) Thread.sleep(10);
        }
        Fixture.settle();
        Fixture.ready();
    }
}
