import java.lang.invoke.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/** Runs each case until it is compiled for the usual input, and then gives it the unusual. */
public class Optimized {
    static final int WARM = 3000;

    static void check(String name, IntFunction<Object> usual, Show.Expression... unusual) {
        long digest = 0;
        for (int i = 0; i < WARM; i++) digest = digest * 31 + Objects.hashCode(usual.apply(i));
        System.out.println(name + ": " + digest);
        for (Show.Expression expression : unusual) Show.value(name, expression);
    }

    static class Point {
        int x; long y; double z; byte small; Object tag;
        public String toString() { return x + " " + y + " " + z + " " + small + " " + tag; }
    }

    static Object escaped;
    static boolean same(Point a, Point b, int n) { if (n < 0) escaped = a; return escaped == b; }

    static Object neverMade(int n, int divisor) {
        Point p = new Point(), alias = p;
        p.tag = "tag";
        try {
            for (int i = 0; i < 4; i++) {
                p.x += n;
                if ((i & 1) == 0) p.y += 1L << 40; else p.z += 0.5;
                p.small = (byte) (p.x / (divisor - i));
            }
        } catch (ArithmeticException e) {
            return "caught " + p + (p == alias);
        }
        if (n < 0) return same(p, alias, n) + " " + alias;
        return p.x + p.y + (long) p.z + p.small;
    }

    static int sum(int[] a, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += a[i];
        return sum;
    }

    static int fill(int[] a, int n, int stop) {
        int i = 0;
        try {
            for (; i < n; i++) {
                if (i == stop) break;
                a[i] = i + 1;
            }
        } catch (RuntimeException e) {
            return -i;
        }
        return i;
    }

    static int aliased(Point a, Point b, int[] c, int[] d) {
        int sum = 0;
        for (int i = 0; i < 5; i++) {
            sum += a.x + c[0];
            b.x++;
            d[0]++;
        }
        return sum;
    }

    static int guarded(Object o, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            if (o instanceof Point p) sum += p.x; else sum++;
        }
        return sum;
    }

    static int wraps(byte[] a, int start) {
        int count = 0;
        for (int i = start; i < a.length; i += 0x4000_0000) count += a[i] + 1;
        return count;
    }

    static class Base { int value() { return 1; } }
    static class Late extends Base { int value() { return 100; } }
    static Base current = new Base();
    static void maybeSwap(int i) throws Exception {
        if (i == 20_000) current = (Base) Class.forName("Optimized$Late").getDeclaredConstructor().newInstance();
    }

    static long overriddenMidLoop() throws Exception {
        long sum = 0;
        synchronized (Optimized.class) {
            for (int i = 0; i < 30_000; i++) {
                maybeSwap(i);
                sum += current.value();
            }
        }
        return Thread.holdsLock(Optimized.class) ? -1 : sum;
    }

    static synchronized int throwsLocked(int n) { return 100 / n; }
    static int catches(int n) {
        try { return throwsLocked(n); } catch (ArithmeticException e) { return Thread.holdsLock(Optimized.class) ? -1 : e.getStackTrace()[1].getLineNumber(); }
    }

    static double many(int a, long b, float c, double d, Object e, byte f, short g, char h, double i, Object j, long k) {
        return a > 5 ? many(a - 1, k, (float) d, c, j, f, g, h, i + 1, e, b) : a + b + c + d + e.hashCode() + f + g + h + i + k;
    }

    static long divide(long x) {
        int i = (int) x;
        return i / 3 + i % 7 + i / 16 + i % 1024 + i / Integer.MAX_VALUE + i / -5 + x / 10 ^ x % 1_000_000_007 ^ x / 64 ^ x % 2 ^ x / Long.MAX_VALUE ^ x / 3;
    }

    static String text(int seed, int length, int top) {
        var chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) (32 + (seed * 31 + i * i) % (i == seed % 67 ? top : 90));
        return new String(chars);
    }

    static Object strings(int n) {
        String s = text(n, n % 70, n % 3 == 0 ? 90 : n % 3 == 1 ? 220 : 9000), other = text(n + n % 2, n % 70, 90);
        byte[] utf8 = s.getBytes(StandardCharsets.UTF_8);
        return List.of(s.hashCode(), s.equals(other), s.indexOf('A', n % 9 - 2), Integer.signum(s.compareTo(other)), new String(utf8, StandardCharsets.UTF_8).equals(s),
            Arrays.hashCode(s.toCharArray()), Arrays.mismatch(s.toCharArray(), other.toCharArray()), Arrays.mismatch(utf8, other.getBytes()), (s + '\u20ac').hashCode());
    }

    static Object copy(Object from, int start, long[] to, int at, int count) {
        System.arraycopy(from, start, to, at, count);
        return Arrays.toString(to);
    }

    static Object shift(int n) {
        byte[] bytes = text(n, 40, 90).getBytes();
        System.arraycopy(bytes, n % 5, bytes, n % 7, n % 33);
        Object[] objects = {"a", "b", "c", "d"};
        System.arraycopy(objects, n % 2, objects, n % 3 % 2, 3);
        return Arrays.hashCode(bytes) + Arrays.toString(Arrays.copyOf(objects.clone(), n % 6, String[].class));
    }

    static Object numbers(double d, long l) {
        return List.of(Math.floor(d), Math.ceil(d), Math.rint(d), Math.abs(d), Math.abs((float) d), d % 0.7, (float) d % 3f, Math.fma(d, d, -1), (int) d, (long) (float) d,
            Math.multiplyHigh(l, l + 9), Math.unsignedMultiplyHigh(l, -3), Long.reverseBytes(l), Integer.reverseBytes((int) l), Long.numberOfTrailingZeros(l), Double.compare(d, 0.0));
    }

    static final AtomicReference<Object> reference = new AtomicReference<>();
    static final AtomicLongArray longs = new AtomicLongArray(4);
    static final MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle invoker = site.dynamicInvoker();
    static int throughSite() {
        try { return (int) invoker.invokeExact(); } catch (Throwable t) { throw new AssertionError(t); }
    }

    static class Busy {
        static final int[] TABLE = new int[64];
        static final int LAST;
        static int total;
        static int peek() { return Busy.LAST; }
        static {
            for (int i = 0; i < 40_000; i++) total += (TABLE[i & 63] += i) + peek() + new Busy().hashCode() * 0;
            LAST = 5;
            total += peek();
        }
    }

    static Object store(Object[] array, Object value) { return array[0] = value; }
    static boolean either(Object o, int n) { return o != null && (n & 1) == 0 || n > 2000 && !(o instanceof Comparable); }

    public static void main(String[] args) {
        check("unmade objects", n -> neverMade(n, 9), () -> neverMade(7, 2), () -> neverMade(-3, 9));
        int[] ten = new int[10];
        Arrays.setAll(ten, i -> i * i);
        check("ranges", n -> sum(ten, 0, n % 11), () -> sum(null, 0, 0), () -> sum(ten, 0, 11), () -> sum(ten, -1, 3), () -> sum(null, 0, 1));
        check("early exits", n -> fill(ten, 10, n % 13), () -> fill(ten, 99, 4), () -> fill(new int[3], 9, 8), () -> fill(null, 1, 0));
        check("aliases", n -> aliased(new Point(), new Point(), ten.clone(), ten.clone()), () -> { var p = new Point(); return aliased(p, p, ten, ten); });
        check("type tests in loops", n -> guarded(n % 2 == 0 ? new Point() : "", 3), () -> guarded(null, 3), () -> guarded(1, 0));
        check("overflowing index", n -> wraps(new byte[8], n % 8), () -> wraps(new byte[8], 0x7fff_ffff + 0x4000_0001));
        Show.value("class loaded under a frame", Optimized::overriddenMidLoop);
        check("locks and exceptions", n -> catches(n % 50));
        check("arguments", n -> many(n % 9, n, 1.5f, 2.5, "e", (byte) -1, (short) -2, '\uffff', 0.25, "j", -n));
        check("division", n -> divide(n * 0x9e3779b97f4a7c15L), () -> divide(Long.MIN_VALUE), () -> divide(Long.MAX_VALUE), () -> divide(Integer.MIN_VALUE), () -> divide(-1));
        check("strings", Optimized::strings);
        check("copies", n -> copy(new long[] {1, 2, n}, n % 2, new long[3], n % 3 % 2, 2), () -> copy(new int[3], 0, new long[3], 0, 1), () -> copy(null, 0, new long[1], 0, 0),
            () -> copy(new long[3], 2, new long[3], 0, 2), () -> copy(new long[3], 1, new long[3], 0, Integer.MAX_VALUE), () -> copy(new long[3], 0, new long[3], -1, 1));
        check("overlapping copies", Optimized::shift);
        check("numbers", n -> numbers(n / 4.0 - 99, n * 0x9e3779b97f4a7c15L), () -> numbers(-0.0, 0), () -> numbers(Double.NaN, -1), () -> numbers(1e300, Long.MIN_VALUE), () -> numbers(-1 / 0.0, 1));
        check("atomics", n -> List.of(reference.compareAndSet(n % 3 == 0 ? null : "x", "x"), "" + reference.getAndSet(n % 2 == 0 ? null : "x"), longs.getAndAdd(n & 3, n), longs.compareAndExchange(0, 0, 1)));
        check("call site", n -> throughSite(), () -> { site.setTarget(MethodHandles.constant(int.class, 2)); return throughSite(); });
        check("stores", n -> store(n % 2 == 0 ? new Comparable<?>[1] : new Object[1], "s"), () -> store(new Runnable[1], "s"), () -> store(new int[1][], new long[0]), () -> store(new Number[1], null));
        check("long initialiser", n -> Busy.total + Busy.peek());
        check("conditions", n -> either(n % 3 == 0 ? null : n % 3 == 1 ? "" : ten, n) ? n : -n);
    }
}
