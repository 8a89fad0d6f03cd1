import java.lang.classfile.*;
import java.nio.ByteBuffer;
import java.nio.file.*;

/** Repeats one thing so often that the process would grow if the VM kept something each time. */
public class Footprint {
    static void strings() {
        String padding = "x".repeat(20_000);
        for (int i = 0; i < 40_000; i++) (i + padding).intern();
    }

    /** A class with nothing in it but texts of 60 KB each. */
    static Class<?> largeClass(int texts) {
        ByteBuffer file = ByteBuffer.allocate(53 + texts * 60_003).putInt(0xcafebabe).putInt(69).putShort((short) (5 + texts));
        file.put("\1\0\1L\7\0\1\1\0\20java/lang/Object\7\0\3".getBytes());
        byte[] text = "x".repeat(60_000).getBytes();
        for (int i = 0; i < texts; i++) file.put((byte) 1).putShort((short) text.length).put(text);
        return new Assembler().define("L", file.put("\0\1\0\2\0\4".getBytes()).array());
    }

    /** Together they are larger than the metaspace, and none fits where an earlier one was. */
    static void classes() {
        for (int texts = 1; texts < 160; texts++) largeClass(texts);
    }

    /** Each has a method that gets compiled. */
    static void plugins() throws Exception {
        ClassModel plugin = ClassFile.of().parse(Footprint.class.getResourceAsStream("Footprint$Plugin.class").readAllBytes());
        byte[] file = ClassFile.of().transformClass(plugin, ClassTransform.endHandler(c -> {
            for (int i = 0; i < 50; i++) c.constantPool().utf8Entry(i + "x".repeat(60_000));
        }));
        for (int i = 0; i < 250; i++) {
            var work = (Runnable) new Assembler().define(null, file).getConstructor().newInstance();
            for (int call = 0; call < 2000; call++) work.run();
        }
    }

    public static class Plugin implements Runnable { public void run() {} }

    /** A module that stays comes to read each of those that go. */
    static void modules() throws Exception {
        Module lasting = java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> null).getClass().getModule();
        var addReads = Module.class.getDeclaredMethod("implAddReads", Module.class);
        addReads.setAccessible(true);
        for (int i = 0; i < 400; i++) addReads.invoke(lasting, largeClass(33).getModule());
    }

    /** HotSpot has no such limit. */
    static void metaspace() {
        var all = new java.util.ArrayList<Class<?>>();
        try {
            while (true) all.add(largeClass(50));
        } catch (OutOfMemoryError e) {
            all.clear();
            System.out.println(e.getMessage() + ", then " + largeClass(50));
        }
    }

    public static void main(String... args) throws Exception {
        Footprint.class.getDeclaredMethod(args[0]).invoke(null);
        String peak = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmHWM")).findFirst().get();
        System.out.println(Long.parseLong(peak.replaceAll("\\D", "")) < 700 << 10 ? "under 700 MB" : peak);
    }
}
