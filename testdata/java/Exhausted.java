import java.io.DataInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Runs out of the resource that its argument names, swallows the error, and lives on. */
public class Exhausted {
    static final List<Object> hoard = new ArrayList<>(100_000);
    static byte[] reserve = new byte[4 << 20];

    public static void main(String[] args) throws Exception {
        byte[] ready = "READY\n".getBytes();
        System.out.write(ready, 0, 0);
        System.in.available();
        try {
            switch (args[0]) {
                case "heap": for (;;) hoard.add(new long[1000]);
                case "huge": hoard.add(new long[1 << 28]); break;
                case "direct": for (;;) hoard.add(ByteBuffer.allocateDirect(3 << 20));
                case "threads": startThreads(); break;
                default: loadForEver();
            }
        } catch (OutOfMemoryError swallowed) {
            reserve = null;
        }
        System.out.write(ready, 0, ready.length);
        System.out.flush();
        System.in.read();
    }

    /** Waits for the test to limit its address space. Without a limit, so few threads do no harm. */
    static void startThreads() throws Exception {
        System.out.println("UNLIMITED");
        System.in.read();
        for (int i = 0; i < 32; i++) new Thread(null, () -> { for (;;) LockSupport.park(); }, "hoarded-" + i, 128 << 20).start();
    }

    static final class Plugin {}

    static final class PluginLoader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static void loadForEver() throws Exception {
        InputStream in = Exhausted.class.getResourceAsStream("Exhausted$Plugin.class");
        byte[] code = new byte[in.available()];
        new DataInputStream(in).readFully(code);
        for (;;) hoard.add(new PluginLoader().define(code));
    }
}
