/** Calls natives often enough that compiled code calls them directly. */
public class HotNatives {
    static native Object pick(int which, Object first, Object second);
    static native double mix(byte a, float b, long c, double d);
    native char narrow(int x);
    static native boolean truth(int x);
    static native int callBack(int depth);
    static native int changes();
    static native void rebind();

    static int back(int depth) {
        if (depth == 0) throw new IllegalStateException();
        return depth < 0 ? new int[1000].length : callBack(depth - 2);
    }

    public static void main(String[] args) {
        System.loadLibrary("natives");
        var self = new HotNatives();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            Object first = new int[i % 50], picked = pick(i % 6, first, i % 7 == 0 ? null : "second");
            sum = sum * 31 + (picked == first ? 1 : picked == null ? 2 : picked.hashCode());
            sum += (long) mix((byte) i, i / 2f, 1L << 40, 0.5) + self.narrow(-i) + (truth(i * 64) ? 1 : 0) + changes();
            try { sum += callBack(i % 100 == 0 ? 4 : 5); } catch (IllegalStateException e) { sum += e.getStackTrace().length; }
            if (i == 15_000) rebind();
        }
        System.out.println(sum);
    }
}
