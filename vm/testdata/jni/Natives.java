import java.nio.ByteBuffer;
import java.util.Arrays;

public class Natives {
    boolean z = true; byte b = -2; char c = '\u20ac'; short s = -4; int i = 5; long j = 1L << 40; float f = 1.5f; double d = -2.25; Object l = "l";
    static long counter = 7;
    static volatile boolean done;

    Natives() {}
    Natives(float f, long j) { this.f = f; this.j = j; }
    String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return "" + z + b + (int) c + s + i + j + f + d + l; }
    static class Sub extends Natives { String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return "sub"; } }
    static float half(float x) { return x / 2; }
    static void attached() { System.out.println("on " + Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon()); }
    static void fail() { throw new IllegalStateException("from Java"); }
    static void say(String text) { System.out.println(text); }

    static native double spill(int a, double b, long c, float d, byte e, double f, short g, double h, char i, double j, Object k, double l, boolean m, double n, long o, double p, float q, double r);
    static native byte over_loaded(int x);
    static native boolean over_loaded(String[] x);
    static native int registered(int x);
    static native void unlinked();
    synchronized native void fields();
    native long readWhileMoving(int rounds);
    static native void calls(Natives receiver);
    static native String strings(String text);
    static native int[] arrays(int[] numbers);
    static native void handles(Object kept);
    static native void exceptions();
    static native Object[] classes(ByteBuffer buffer);
    static native void attach();
    static native void leaveUntidily(Object thin, Object inflated);
    static native int hoard(int count);
    static native int descend(int depth);
    static native void describe(Throwable thrown);
    static native void sayGoodbye();

    static int again(int depth) { return descend(depth + 1); }

    /** Its field has the name of one that the VM reads. */
    static class Worker extends Thread {
        final int name = 8;
        Worker() { super("worker"); }
        @Override public void run() { describe(new Error("described")); }
    }

    static void limits() throws Exception {
        Object thin = new Object(), inflated = new Object();
        synchronized (inflated) { inflated.wait(1); }
        leaveUntidily(thin, inflated);
        synchronized (thin) { synchronized (inflated) { say("released by detaching"); } }
        say("hoarded " + hoard(700_000));
        Thread deep = new Thread(null, () -> { try { descend(0); } catch (StackOverflowError e) { say(e.toString()); } }, "deep", 16 << 20);
        for (Thread t : new Thread[] {deep, new Worker()}) { t.start(); t.join(); }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        say(spill(1, 2, 3, 4, (byte) -5, 6, (short) -7, 8, '\uffff', 10, "k", 12, true, 14, 15, 16, 17, 18) + " " + over_loaded(0x1ff) + over_loaded(args) + registered(20));
        Natives n = new Natives();
        n.fields();
        say(n.all(n.z, n.b, n.c, n.s, n.i, n.j, n.f, n.d, n.l) + counter);
        calls(new Sub());
        say(Arrays.toString(strings("a\0\u20ac\ud83d\ude00").chars().toArray()));
        say(Arrays.toString(arrays(new int[] {1, 2, 3, 4})));
        handles(n);
        try { exceptions(); } catch (Exception e) { say(e.toString()); }
        try { unlinked(); } catch (UnsatisfiedLinkError e) { say(e.toString()); }
        say(Arrays.toString(classes(ByteBuffer.allocateDirect(3).put(1, (byte) 9))));
        attach();

        Thread mover = Thread.ofPlatform().start(() -> { while (!done) n.l = new byte[20_000]; });
        long sum = 0;
        for (int round = 0; round < 100; round++) sum += new Natives(0, round).readWhileMoving(50_000);
        done = true;
        mover.join();
        say("read " + sum);
        limits();
        sayGoodbye();
    }
}
