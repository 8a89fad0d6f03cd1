import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.Arrays;

public class ArrayOperations {
    static Object copy(Object from, int start, Object to, int at, int length) {
        System.arraycopy(from, start, to, at, length);
        return to;
    }

    public static void main(String[] args) {
        for (int i : new int[] {-1, 0, 2, 3, Integer.MIN_VALUE}) {
            Show.value("boolean", () -> { var a = new boolean[3]; a[i] = true; return a; });
            Show.value("byte", () -> { var a = new byte[3]; a[i] -= 200; return a[i]; });
            Show.value("char", () -> { var a = new char[3]; a[i]--; return (int) a[i]; });
            Show.value("short", () -> { var a = new short[3]; a[i] += 40000; return a[i]; });
            Show.value("int", () -> { var a = new int[3]; return a[i]++ + a[i]; });
            Show.value("long", () -> { var a = new long[3]; return a[i] = a[0] = Long.MIN_VALUE; });
            Show.value("float", () -> { var a = new float[3]; a[i] = 1.5f; return a; });
            Show.value("double", () -> { var a = new double[3]; return --a[i]; });
            Show.value("object", () -> { var a = new String[3]; a[i] = "x"; return a.clone(); });
            Show.value("new", () -> new long[i]);
            Show.value("new objects", () -> new Object[i]);
            Show.value("new matrix", () -> new int[2][i][]);
            Show.value("new empty matrix", () -> new int[0][i]);
            Show.value("copy from", () -> copy(new int[] {1, 2, 3}, i, new int[3], 0, 1));
            Show.value("copy to", () -> copy(new String[] {"a"}, 0, new Object[3], i, 1));
            Show.value("copy length", () -> copy(new byte[] {1, 2}, 0, new byte[3], 0, i));
            Show.value("reflective get", () -> Array.get(new char[] {'a', 'b', 'c'}, i));
            Show.value("reflective new", () -> Array.newInstance(String.class, 1, i));
        }
        Show.effect("store check", () -> { Object[] a = new String[1]; a[0] = null; a[0] = 1; });
        Show.effect("nested store check", () -> { Object[] a = new Number[1][]; a[0] = new Integer[0]; a[0] = new int[0]; });
        Show.value("overlap up", () -> { long[] a = {1, 2, 3, 4, 5}; return copy(a, 0, a, 1, 4); });
        Show.value("overlap down", () -> { String[] a = {"a", "b", "c"}; return copy(a, 1, a, 0, 2); });
        String[] partial = new String[3];
        Show.kind("partial copy", () -> copy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3));
        Show.value("copied", () -> partial);
        Show.kind("mixed copy", () -> copy(new int[1], 0, new long[1], 0, 0));
        Show.kind("copy of no array", () -> copy("a", 0, new long[1], 0, 0));
        Show.kind("copy of null", () -> copy(null, 0, new long[1], 0, 0));
        Show.value("widening set", () -> { var a = new double[1]; Array.set(a, 0, 'x'); return a; });
        Show.value("narrowing get", () -> Array.getInt(new long[1], 0));
        Show.effect("mistyped set", () -> Array.set(new String[1], 0, 1));
        for (Object o : new Object[] {new int[0], new int[0][], new String[0], new Runnable[0][], "", null}) {
            Show.value("types", () -> new boolean[] {o instanceof Object[], o instanceof Cloneable, o instanceof Serializable[],
                o instanceof int[], o instanceof Object[][], o instanceof Comparable[], o instanceof CharSequence});
            Show.value("cast", () -> (Cloneable[]) o);
        }
        for (int length : new int[] {0, 1, 7, 8, 9, 31, 64, 100}) {
            byte[] a = new byte[length], b = new byte[length];
            char[] c = new char[length];
            Arrays.fill(a, (byte) -3); Arrays.fill(b, (byte) -3); Arrays.fill(c, '\u20ac');
            if (length > 1) b[length - 2] = 4;
            String wide = new String(c) + "ab", narrow = "x".repeat(length) + "ab";
            Show.value("bulk", () -> new int[] {Arrays.mismatch(a, b), Arrays.compare(a, b), Arrays.hashCode(a), Arrays.hashCode(c),
                wide.hashCode(), narrow.hashCode(), wide.indexOf("ab"), narrow.indexOf('b'), narrow.indexOf("ab"), wide.compareTo(narrow),
                narrow.compareTo("xxxxxxxxy"), wide.substring(length).equals("ab") ? 1 : 0});
        }
    }
}
