import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.*;
import java.util.function.DoubleUnaryOperator;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Gives each intrinsic random input, often enough to be compiled, and prints a hash of the results. */
public class Intrinsics {
    interface Case { Object run() throws Exception; }

    static Random random;

    static void check(String name, int rounds, Case c) {
        random = new Random(Long.getLong("seed", 0));
        long hash = 0;
        int failures = 0;
        for (int i = 0; i < rounds; i++) {
            Object result;
            try {
                result = c.run();
            } catch (Exception e) {
                result = e.getClass().getName();
                failures++;
            }
            hash = hash * 1_000_003 + Arrays.deepHashCode(new Object[] {result});
        }
        System.out.println(name + " " + hash + ", " + failures + " thrown");
    }

    /** Most sizes are small, where the edges are. */
    static int size(int most) { return random.nextInt(1 + most >> random.nextInt(4) | 1); }

    static byte[] bytes(int size) {
        byte[] data = new byte[size];
        if (random.nextInt(10) == 0) Arrays.fill(data, (byte) -1);
        else random.nextBytes(data);
        return data;
    }

    static BigInteger number(int bits) { return new BigInteger(1, bytes(1 + bits / 8)); }

    static String text(int length) {
        String alphabet = List.of("ab", "abc\u00e9", "ab\u0161\u6100", "a").get(random.nextInt(4));
        var text = new StringBuilder();
        while (text.length() < length) text.append(alphabet.charAt(random.nextInt(8) == 0 ? random.nextInt(alphabet.length()) : 0));
        return text.toString();
    }

    static Object cipher(String name) throws Exception {
        String algorithm = name.split("[/-]")[0];
        boolean aes = algorithm.equals("AES"), des = algorithm.equals("DESede");
        var key = new SecretKeySpec(bytes(aes ? 16 + 8 * random.nextInt(3) : des ? 24 : 32), algorithm);
        byte[] nonce = bytes(des ? 8 : aes ? 16 : 12), data = bytes(size(1500));
        var parameters = name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, nonce) : new IvParameterSpec(nonce);
        Cipher sealer = Cipher.getInstance(name), opener = Cipher.getInstance(name);
        sealer.init(Cipher.ENCRYPT_MODE, key, parameters);
        opener.init(Cipher.DECRYPT_MODE, key, parameters);
        byte[] buffer = new byte[data.length + 40];
        int split = size(data.length), end = 3 + sealer.update(data, 0, split, buffer, 3);
        end += sealer.doFinal(data, split, data.length - split, buffer, end);
        byte[] sealed = buffer.clone();
        if (!Arrays.equals(data, 0, data.length, buffer, 3, 3 + opener.doFinal(buffer, 3, end - 3, buffer, 3))) throw new AssertionError(name);
        return sealed;
    }

    static Object checksum(Checksum sum) {
        byte[] data = bytes(size(random.nextInt(50) == 0 ? 40_000 : 1200));
        int start = size(data.length);
        sum.update(data, start, data.length - start);
        sum.update(ByteBuffer.allocateDirect(data.length).put(data).position(start));
        return sum.getValue();
    }

    static double real() {
        double[] special = {0, -0.0, 1, -1, 2, 0.5, 10, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, Double.MAX_VALUE};
        return switch (random.nextInt(4)) {
            case 0 -> special[random.nextInt(special.length)];
            case 1 -> Double.longBitsToDouble(random.nextLong());
            case 2 -> random.nextInt(-20, 20);
            default -> random.nextDouble(-50, 50);
        };
    }

    /** Math may differ from StrictMath in the last place, but a call must always give the same. */
    static void checkClose(String name, DoubleUnaryOperator function, DoubleUnaryOperator strict) {
        var first = new HashMap<Double, Double>();
        for (int pass = 0; pass < 2; pass++) check(name, 3000, () -> {
            double x = real(), got = function.applyAsDouble(x), want = strict.applyAsDouble(x);
            return first.computeIfAbsent(x, k -> got).equals(got) && close(got, want);
        });
    }

    static boolean close(double got, double want) { return Double.compare(got, want) == 0 || want != 0 && Math.abs(got - want) <= Math.ulp(want); }

    public static void main(String[] args) {
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256", "SHA-512", "MD5")) check(name, 500, () -> {
            var digest = MessageDigest.getInstance(name);
            byte[] data = bytes(size(2000));
            int start = size(data.length);
            digest.update(data, start, data.length - start);
            return digest.digest();
        });
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/GCM/NoPadding", "AES/CFB/NoPadding",
            "ChaCha20-Poly1305", "DESede/CBC/PKCS5Padding", "DESede/CTR/NoPadding")) check(name, name.startsWith("DES") ? 30 : 400, () -> cipher(name));

        check("multiply", 3000, () -> number(size(2500)).multiply(number(size(random.nextInt(30) == 0 ? 60_000 : 2500))));
        check("square", 1500, () -> number(size(4000)).pow(2));
        check("modPow", 400, () -> number(size(2100)).modPow(number(size(64)), number(size(2100)).setBit(0)));
        check("long modPow", 6, () -> number(20_000).modPow(number(4), number(random.nextInt(15_000, 18_000)).setBit(0)));

        check("CRC32", 1500, () -> checksum(new CRC32()));
        check("CRC32C", 1500, () -> checksum(new CRC32C()));
        check("Adler32", 1500, () -> checksum(new Adler32()));
        check("Base64", 3000, () -> {
            int kind = random.nextInt(3);
            byte[] coded = List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()).get(kind).encode(bytes(size(300)));
            if (coded.length > 0 && random.nextInt(4) == 0) coded[random.nextInt(coded.length)] = (byte) random.nextInt();
            return new Object[] {coded, List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()).get(kind).decode(coded)};
        });

        check("indexOf", 8000, () -> {
            String text = text(size(150)), word = text(size(12));
            int from = size(160) - 5;
            return new int[] {text.indexOf(word), text.indexOf(word, from), text.indexOf("b\u0161\u00e9".charAt(size(2)), from), new StringBuilder(text).indexOf(word)};
        });
        check("encode", 3000, () -> {
            char[] chars = text(size(100)).toCharArray();
            return List.of(chars.length, new String(chars), StandardCharsets.UTF_8.encode(CharBuffer.wrap(chars)),
                StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(chars)), ByteBuffer.wrap(new String(chars).getBytes(StandardCharsets.ISO_8859_1)));
        });
        check("hashCode", 3000, () -> {
            var data = ByteBuffer.wrap(bytes(4 * size(200)));
            int[] ints = new int[data.limit() / 4];
            short[] shorts = new short[ints.length];
            char[] chars = new char[ints.length];
            data.asIntBuffer().get(ints);
            data.asShortBuffer().get(shorts);
            data.asCharBuffer().get(chars);
            return new int[] {Arrays.hashCode(data.array()), Arrays.hashCode(ints), Arrays.hashCode(shorts), Arrays.hashCode(chars), text(size(200)).hashCode()};
        });
        check("arrays", 5000, () -> {
            long[] longs = random.longs(size(9)).toArray();
            Object any = List.of(longs, "no array", new String[size(5)]).get(size(2));
            return new Object[] {longs.clone(), bytes(size(20)).clone(), new byte[size(4)][size(9) - random.nextInt(20) / 19][size(300)], new int[2][size(2)][], Array.getLength(any)};
        });
        check("sorting", 1500, () -> {
            int size = size(900), from = size(size) / 4, spread = 1 + size(2000);
            int[] ints = random.ints(size).map(n -> n % 7 == 0 ? Integer.MAX_VALUE : n % spread).toArray();
            long[] longs = random.longs(size).map(n -> n % 5 == 0 ? Long.MAX_VALUE : n >> spread).toArray();
            double[] doubles = Arrays.stream(ints).mapToDouble(n -> n % 3 / (double) (n % 100)).toArray();
            float[] floats = new float[size];
            for (int i = 0; i < size; i++) floats[i] = (float) doubles[i];
            Arrays.sort(ints, from, size);
            Arrays.sort(longs, 0, size - from);
            Arrays.sort(doubles);
            Arrays.sort(floats);
            return new Object[] {ints, longs, doubles, floats};
        });
        check("bits", 3000, () -> {
            long x = random.nextLong(), y = random.nextLong();
            int i = (int) x, j = (int) y;
            return new long[] {Long.compress(x, y), Long.expand(x, y), Integer.compress(i, j), Integer.expand(i, j), Long.rotateRight(x, 7), Long.rotateLeft(x, j),
                Integer.rotateLeft(i, 31), i << 5 ^ i >>> 27, (x >>> 1) + (x << 63), i << 5 | i >>> 26, i << 5 | i >> 27, Float.floatToIntBits(Math.fma(i, (float) real(), j))};
        });

        checkClose("sin", Math::sin, StrictMath::sin);
        checkClose("cos", Math::cos, StrictMath::cos);
        checkClose("tan", Math::tan, StrictMath::tan);
        checkClose("exp", Math::exp, StrictMath::exp);
        checkClose("log", Math::log, StrictMath::log);
        check("pow", 8000, () -> {
            double x = real(), y = real();
            return close(Math.pow(x, y), StrictMath.pow(x, y));
        });
    }
}
