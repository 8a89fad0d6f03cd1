import java.util.stream.IntStream;

/** Eight threads allocate the given number of megabytes in all, and check what survives. */
public class Churn {
    record Node(long[] data, Node next) {}

    static long churn(int seed, long count) {
        Node[] recent = new Node[512];
        long sum = 0;
        for (long i = 0; i < count; i++) {
            int slot = (int) (i * 31 + seed) & 511;
            Node old = recent[slot];
            if (old != null) sum = sum * 3 + old.data[0] + old.next.data[0];
            long[] data = new long[126]; // 1 KiB with its header
            data[0] = i ^ seed;
            recent[slot] = new Node(data, new Node(old == null ? data : old.data, null));
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long[] sums = new long[8];
        var threads = IntStream.range(0, 8).mapToObj(i -> Thread.ofPlatform().start(() -> sums[i] = churn(i, Long.parseLong(args[0]) * 1024 / 8))).toList();
        for (Thread t : threads) t.join();
        System.out.println(java.util.Arrays.toString(sums));
    }
}
