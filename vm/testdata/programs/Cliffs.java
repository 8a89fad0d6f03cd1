import java.lang.reflect.*;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Work that a VM does well only with special help. The argument names a method, which runs once and prints a checksum. */
public class Cliffs {
    static Object sink;

    static byte[] bytes(int size) {
        byte[] data = new byte[size];
        new Random(size).nextBytes(data);
        return data;
    }

    static long digest(String algorithm, int rounds) throws Exception {
        var digest = MessageDigest.getInstance(algorithm);
        byte[] data = bytes(16384);
        for (int i = 0; i < rounds; i++) data[i & 255] = digest.digest(data)[0];
        return Arrays.hashCode(data);
    }

    static long sha256() throws Exception { return digest("SHA-256", 50_000); }
    static long otherDigests() throws Exception { return digest("SHA-1", 15_000) + digest("SHA-512", 8_000) + digest("MD5", 8_000) + digest("SHA3-256", 4_000); }

    static long cipher(String name, int rounds) throws Exception {
        var cipher = Cipher.getInstance(name);
        var key = new SecretKeySpec(bytes(32), name.startsWith("AES") ? "AES" : "ChaCha20");
        byte[] data = bytes(16384), sealed = new byte[data.length + 16];
        for (int i = 0; i < rounds; i++) {
            byte[] nonce = ByteBuffer.allocate(name.contains("/C") ? 16 : 12).putInt(i).array();
            var parameters = name.contains("GCM") ? new GCMParameterSpec(128, nonce) : new IvParameterSpec(nonce);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            int size = cipher.doFinal(data, 0, data.length, sealed);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            cipher.doFinal(sealed, 0, size, data);
        }
        return Arrays.hashCode(sealed);
    }

    static long aesGcm() throws Exception { return cipher("AES/GCM/NoPadding", 30_000); }
    static long otherCiphers() throws Exception { return cipher("AES/CBC/NoPadding", 10_000) + cipher("AES/CTR/NoPadding", 10_000) + cipher("ChaCha20-Poly1305", 5_000); }

    static long bigIntegers() {
        var random = new Random(1);
        BigInteger modulus = new BigInteger(2048, random).setBit(0), x = new BigInteger(2040, random), product = BigInteger.ONE;
        for (int i = 0; i < 150; i++) x = x.modPow(modulus.shiftRight(1), modulus);
        for (int i = 0; i < 100_000; i++) product = x.multiply(modulus).add(product.shiftRight(i & 63));
        for (int i = 0; i < 20_000; i++) x = x.multiply(x).mod(modulus);
        return x.hashCode() + product.hashCode() + BigInteger.valueOf(3).pow(200_000).toString().hashCode();
    }

    static long math() {
        double sum = 0;
        for (int i = 1; i < 12_000_000; i++) sum += Math.sin(i * 0.001) + Math.log(i) + Math.pow(i, 0.3) + Math.exp(i * 1e-7);
        return Math.round(sum / 1000);
    }

    static int failAt(int depth, int n) {
        if (depth > 0) return failAt(depth - 1, n) + 1;
        if (n % 4 != 0) throw new IllegalStateException("no");
        return n;
    }

    static long exceptions() {
        long sum = 0;
        for (int i = 0; i < 600_000; i++) {
            try { sum += failAt(i & 7, i); } catch (IllegalStateException e) { sum += e.getMessage().length(); } finally { sum++; }
            try { sum += Integer.parseInt(i % 2 == 0 ? "x1" : "12"); } catch (NumberFormatException e) { sum--; }
        }
        return sum;
    }

    static final class Point implements Cloneable {
        int x, y;
        public Point clone() { try { return (Point) super.clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } }
    }

    static long copies() {
        int[] numbers = new int[12];
        String[] words = {"a", "b", "c", "d"};
        Class<?>[] types = {String.class, int.class};
        Point point = new Point();
        long sum = 0;
        for (int i = 0; i < 10_000_000; i++) {
            sink = numbers.clone();
            sink = point.clone();
            sink = Arrays.copyOf(words, 6);
            sink = Array.newInstance(types[i & 1], 4);
            sink = new int[3][i & 3];
            sum += Array.getLength(sink);
        }
        return sum;
    }

    static long codecs() {
        byte[] data = bytes(12288);
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length);
        long sum = 0;
        for (int i = 0; i < 40_000; i++) {
            direct.clear().put(Base64.getDecoder().decode(Base64.getEncoder().encode(data))).flip();
            for (int at = 0; at < 4096; at += 8) direct.putLong(at, direct.getLong(at) + i);
            for (Checksum checksum : List.of(new CRC32C(), new CRC32())) {
                checksum.update(data);
                checksum.update(direct.rewind());
                sum += checksum.getValue();
            }
        }
        return sum;
    }

    public int field;
    public Cliffs() {}
    public int plus(int n) { return field + n; }

    static long reflection() throws Exception {
        Method method = Cliffs.class.getMethod("plus", int.class);
        Field field = Cliffs.class.getField("field");
        Constructor<Cliffs> constructor = Cliffs.class.getConstructor();
        var target = new Cliffs();
        var proxy = (IntUnaryOperator) Proxy.newProxyInstance(Cliffs.class.getClassLoader(), new Class<?>[] {IntUnaryOperator.class},
            (self, called, arguments) -> method.invoke(target, arguments));
        long sum = 0;
        for (int i = 0; i < 15_000_000; i++) {
            field.setInt(target, i & 63);
            sum += proxy.applyAsInt(i) + (int) method.invoke(constructor.newInstance(), i) + field.getInt(target);
        }
        return sum;
    }

    static long text() {
        String plain = "the quick brown fox jumps over the lazy dog ".repeat(40), wide = plain + "\u20ac", other = plain + "!";
        char[] chars = plain.toCharArray();
        int[] numbers = new Random(1).ints(500).toArray();
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            sum += other.indexOf("dog !") + wide.indexOf("\u20ac") + wide.indexOf('\u20ac') + plain.compareTo(other) + Arrays.hashCode(numbers);
            sum += StandardCharsets.UTF_8.encode(java.nio.CharBuffer.wrap(chars)).limit() + wide.toCharArray().length;
        }
        return sum;
    }

    static long loops() {
        int[] a = new Random(1).ints(4096).toArray(), b = new int[a.length];
        float[] x = new float[a.length], y = new float[a.length];
        long sum = 0;
        for (int round = 0; round < 60_000; round++) {
            Arrays.fill(x, round);
            for (int i = 0; i < a.length; i++) b[i] += a[i] ^ round;
            for (int i = 0; i < x.length; i++) y[i] = y[i] * 0.5f + x[i];
            int total = 0, above = 0;
            for (int i = 0; i < b.length; i++) total += b[i];
            for (int i = 0; i < 1024; i++) above += b[i] > 0 ? 1 : 3;
            sum += total + above + (long) y[7];
        }
        return sum;
    }

    record Entry(byte[] payload, Entry next, Integer key) {}

    /** Keeps about 500 MB alive, and replaces a part of it all the time. */
    static long largeHeap() {
        Entry[] table = new Entry[1_800_000];
        var random = new Random(1);
        long sum = 0;
        for (int i = 0; i < 30_000_000; i++) {
            Entry entry = new Entry(new byte[96], new Entry(new byte[64], null, i), i);
            if (i < table.length) table[i] = entry;
            else if (i % 8 == 0) table[random.nextInt(table.length)] = entry;
            sink = entry;
        }
        for (Entry entry : table) sum += entry.key;
        return sum;
    }

    static long status(String key) throws Exception {
        String line = java.nio.file.Files.readAllLines(java.nio.file.Path.of("/proc/self/status")).stream().filter(l -> l.startsWith(key)).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }

    /** Returns the most megabytes that were resident. */
    static long cache() throws Exception {
        var cache = new HashMap<Integer, String>();
        var random = new Random(1);
        for (int i = 0; i < 6_000_000; i++) cache.put(random.nextInt(1_000_000), "entry" + i);
        System.gc();
        return status("VmHWM");
    }

    /** Returns the megabytes that stay resident. */
    static long dropped() throws Exception {
        var blocks = new ArrayList<byte[]>();
        for (int i = 0; i < 800_000; i++) blocks.add(new byte[1000]);
        blocks = null;
        System.gc();
        Thread.sleep(1000);
        return status("VmRSS");
    }

    public static void main(String[] args) throws Exception { System.out.println(Cliffs.class.getDeclaredMethod(args[0]).invoke(null)); }
}
