public class ControlFlow {
    sealed interface Shape permits Circle, Square {}
    record Circle(double radius) implements Shape {}
    record Square(long side, String name) implements Shape {}
    enum Colour { RED, GREEN }

    static int dense(int i) { return switch (i) { case -1 -> 10; case 0 -> 11; case 1, 2 -> 12; case 4 -> 14; default -> -1; }; }
    static int sparse(int i) { return switch (i) { case Integer.MIN_VALUE -> 1; case -5 -> 2; case 1000 -> 3; case Integer.MAX_VALUE -> 4; default -> 0; }; }
    static int top(int i) { return switch (i) { case Integer.MAX_VALUE - 2 -> 1; case Integer.MAX_VALUE - 1 -> 2; case Integer.MAX_VALUE -> 3; default -> 0; }; }

    static String match(Object o) {
        return switch (o) {
            case null -> "null";
            case Circle(double r) when r > 1 -> "large";
            case Shape s -> s + " " + s.hashCode() + " " + s.equals(new Square(2, "s"));
            case Colour c -> switch (c) { case RED -> "red"; case GREEN -> "green"; };
            case String s -> switch (s) { case "Aa" -> "first"; case "BB" -> "same hash"; default -> s; };
            default -> "other";
        };
    }

    @SuppressWarnings("finally")
    static int overridden() { try { throw new Error(); } finally { return 2; } }

    static String unwinding(int depth, StringBuilder log, Object lock) {
        try {
            synchronized (lock) {
                if (depth == 0) throw new IllegalStateException("bottom");
                return unwinding(depth - 1, log, lock);
            }
        } catch (ArithmeticException e) {
            return "wrong handler";
        } finally {
            log.append(depth).append(Thread.holdsLock(lock));
        }
    }

    long wide;
    static double shared;

    static long manyArguments(byte a, long b, float c, double d, Object e, char f, long g, double h, int i, short j, boolean k, double l, long m) {
        return (long) (a + b * 2 + c * 3 + d * 5 + e.hashCode() + f * 7 + g * 11 + h * 13 + i * 17 + j * 19 + (k ? 23 : 0) + l * 29 + m * 31);
    }

    static long rotatingLoop(int rounds) {
        long a = 1, b = 2, c = 3;
        Object x = "x", y = "yy";
        for (int i = 0; i < rounds; i++) {
            long t = a; a = b; b = c; c = t + i;
            Object z = x; x = y; y = z;
            try { c += 100 / (i % 1000); } catch (ArithmeticException e) { c ^= x.hashCode(); }
        }
        return a * 31 + b * 7 + c;
    }

    public static void main(String[] args) {
        for (int i : new int[] {Integer.MIN_VALUE, -5, -2, -1, 0, 2, 3, 4, 5, 1000, Integer.MAX_VALUE - 1, Integer.MAX_VALUE}) {
            Show.value("switch", () -> new int[] {dense(i), sparse(i), top(i)});
        }
        for (Object o : new Object[] {null, new Circle(2), new Circle(0.5), new Square(2, "s"), Colour.GREEN, "Aa", "BB", "c", 1}) {
            Show.value("match", () -> match(o));
        }
        Show.value("finally", ControlFlow::overridden);
        var log = new StringBuilder();
        Show.value("unwinding", () -> unwinding(12, log, log));
        Show.value("order", () -> log);
        Show.value("suppressed", () -> {
            try (AutoCloseable c = () -> { throw new Exception("close"); }) { throw new Error("body"); } catch (Error e) { return e.getSuppressed(); }
        });
        Show.value("dup forms", () -> { var c = new ControlFlow(); long[] a = {5}; return (c.wide = a[0]++) + (shared = c.wide--) + (a[0] <<= 2) + c.wide; });
        Show.value("arguments", () -> manyArguments((byte) -1, 1L << 40, 1.5f, 2.5, "e", 'f', -7, 8.25, 9, (short) -10, true, 1e3, 13));
        Show.value("loop", () -> rotatingLoop(200_000));
        Show.value("concatenation", () -> "a" + 1 + 'c' + 2L + 1.5f + 0.1 + null + true + (byte) 3 + "\0\ud83d\ude00".length());
    }
}
