import java.io.RandomAccessFile;
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.function.IntConsumer;

/** Touches a mapped file past its end, in code that is cold and in code that is hot. */
public class Truncated {
    static final int KEPT = 4096, LOST = 40_000;
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    static double sink;

    public static void main(String[] args) throws Exception {
        try (var file = new RandomAccessFile(args[0], "rw")) {
            MappedByteBuffer map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            file.setLength(KEPT);
            var bytes = new byte[300];
            ByteBuffer zeros = ByteBuffer.allocateDirect(300);
            var accesses = new TreeMap<String, IntConsumer>(Map.of(
                "get", at -> sink += map.get(at),
                "getChar", at -> sink += map.getChar(at),
                "getDouble", at -> sink += map.getDouble(at),
                "put", at -> map.put(at, (byte) 0),
                "putShort", at -> map.putShort(at, (short) 0),
                "putLong", at -> map.putLong(at, at >> 20),
                "add", at -> sink += (long) LONGS.getAndAdd(map, at, 0L),
                "read", at -> map.get(at, bytes),
                "write", at -> map.put(at, bytes),
                "compare", at -> sink += map.slice(at, 300).mismatch(zeros)));
            accesses.forEach((name, access) -> {
                int faults = 0;
                for (int i = 0; i < 30_000; i++) {
                    try {
                        access.accept(i % 10_000 == 0 || i == 29_999 ? LOST : 8);
                    } catch (InternalError e) {
                        faults++;
                    }
                }
                if (faults != 4) System.out.println(name + ": " + faults);
            });
            System.out.println(accesses.size() + " kinds of access");
        }
    }
}
