import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds 4 MiB in a direct buffer of the JDK's, and 16 MiB in one that the JDK does not count. With "netty", that one is
 * Netty's, and the heap is too large to search. For each line on stdin it prints what the VM's own pools use.
 */
public class Unmanaged {
    static final List<Object> kept = new ArrayList<>();

    static native ByteBuffer wrap(int size);

    public static void main(String[] args) throws Exception {
        ByteBuffer counted = ByteBuffer.allocateDirect(4 << 20);
        kept.add(counted);
        kept.add(counted.slice());
        if (args[0].equals("netty")) {
            Object allocator = Class.forName("io.netty.buffer.PooledByteBufAllocator").getField("DEFAULT").get(null);
            kept.add(allocator.getClass().getMethod("directBuffer", int.class).invoke(allocator, 1 << 20));
            kept.add(new byte[130 << 20]);
        } else {
            System.load(args[0]);
            ByteBuffer wrapped = wrap(16 << 20);
            kept.add(wrapped);
            kept.add(wrapped.duplicate());
        }
        do {
            long code = 0;
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                if (pool.getName().equals("Metaspace")) Fixture.fact("metaspace", pool.getUsage().getUsed());
                if (pool.getName().startsWith("Code")) code += pool.getUsage().getUsed();
            }
            Fixture.fact("code", code);
            System.out.println("READY");
        } while (System.in.read() >= 0);
    }
}
