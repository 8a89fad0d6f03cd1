/** Every numeric instruction on every pair of edge values. */
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 63, 64, 128, 255, 65535, -32769, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final long[] LONGS = {0, 1, -1, 3, -10, 1L << 32, (1L << 53) + 1, 0x7fffffbfffffffffL, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] DOUBLES = {0, -0.0, 1, -1.5, 0.1, 5.5, 2147483648.0, -2147483649.0, 1e19, -1e19, 1e300, Double.MIN_VALUE,
        Float.MIN_VALUE, Float.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
    static final StringBuilder out = new StringBuilder();

    static void put(long value) { out.append(value).append(' '); }
    static void put(boolean value) { out.append(value ? 't' : 'f'); }
    static void put(float value) { put(Float.floatToIntBits(value)); }
    static void put(double value) { put(Double.doubleToLongBits(value)); }

    static void ints(int a, int b) {
        put(a + b); put(a - b); put(a * b); put(a & b); put(a | b); put(a ^ b); put(a << b); put(a >> b); put(a >>> b);
        put(a < b); put(a <= b); put(a == b); put(a != b); put(a > b); put(a >= b);
        put(Math.min(a, b)); put(Math.max(a, b)); put(Integer.compareUnsigned(a, b)); put(Integer.rotateLeft(a, b));
        try { put(a / b); } catch (ArithmeticException e) { out.append(e.getMessage()); }
        try { put(a % b); } catch (ArithmeticException e) { out.append(e.getMessage()); }
        try { put(Math.multiplyExact(a, b)); } catch (ArithmeticException e) { out.append(e.getMessage()); }
    }

    static void anInt(int a) {
        put(-a); put((byte) a); put((char) a); put((short) a); put((float) a); put((double) a);
        put(a < 0); put(a <= 0); put(a == 0); put(a != 0); put(a > 0); put(a >= 0);
        put(a / 2); put(a / -1); put(a / 7); put(a % 8); put(a % -1); put(a % 10); put(a * 8); put(a << 33); put(a / Integer.MIN_VALUE);
        put(Integer.bitCount(a)); put(Integer.numberOfLeadingZeros(a)); put(Integer.numberOfTrailingZeros(a)); put(Integer.reverseBytes(a)); put(Math.abs(a));
        a += 127; put(a);
        a -= 30000; put(a);
    }

    static void longs(long a, long b) {
        put(a + b); put(a - b); put(a * b); put(a & b); put(a | b); put(a ^ b); put(a << b); put(a >> b); put(a >>> b);
        put(a < b); put(a == b); put(a > b); put(Math.multiplyHigh(a, b)); put(Math.unsignedMultiplyHigh(a, b));
        try { put(a / b); put(a % b); } catch (ArithmeticException e) { out.append(e.getMessage()); }
    }

    static void aLong(long a) {
        put(-a); put((int) a); put((float) a); put((double) a); put(a / 4); put(a / -1); put(a % 1000); put(a + (1L << 40)); put(a >>> 65);
        put(Long.bitCount(a)); put(Long.numberOfLeadingZeros(a)); put(Long.numberOfTrailingZeros(a)); put(Long.reverseBytes(a));
    }

    static void floats(float a, float b) {
        put(a + b); put(a - b); put(a * b); put(a / b); put(a % b); put(Math.min(a, b));
        put(a < b); put(a <= b); put(a == b); put(a != b); put(a > b); put(a >= b); put(!(a < b)); put(!(a >= b));
    }

    static void doubles(double a, double b) {
        put(a + b); put(a - b); put(a * b); put(a / b); put(a % b); put(a * b + a); put(Math.max(a, b));
        put(a < b); put(a <= b); put(a == b); put(a != b); put(a > b); put(a >= b); put(!(a < b)); put(!(a >= b));
    }

    static void aDouble(double a) {
        float f = (float) a;
        put(-a); put((int) a); put((long) a); put(f); put(-f); put((int) f); put((long) f); put((double) f);
        put(Math.sqrt(a)); put(Math.abs(a)); put(Math.floor(a)); put(Math.ceil(a)); put(Math.rint(a)); put(Math.round(a)); put(StrictMath.sin(a));
    }

    public static void main(String[] args) {
        for (int a : INTS) { anInt(a); for (int b : INTS) { ints(a, b); out.append('\n'); } }
        for (long a : LONGS) { aLong(a); for (long b : LONGS) { longs(a, b); out.append('\n'); } }
        for (double a : DOUBLES) { aDouble(a); for (double b : DOUBLES) { doubles(a, b); floats((float) a, (float) b); out.append('\n'); } }
        System.out.print(out);
    }
}
