import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.stream.*;

/** Small workloads that each stress one thing. The argument names one. */
public class Kernels {
    static long arrays() {
        int n = 160;
        double[][] a = new double[n][n], b = new double[n][n];
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = (i * j) % 7;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) sum += a[i][k] * a[k][j];
                b[i][j] = sum;
            }
        }
        boolean[] composite = new boolean[2_000_000];
        long primes = 0;
        for (int i = 2; i < composite.length; i++) {
            if (composite[i]) continue;
            primes++;
            for (int j = 2 * i; j < composite.length; j += i) composite[j] = true;
        }
        return primes + (long) b[n - 1][n - 1];
    }

    record Tree(Tree left, Tree right) {
        static Tree of(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1)); }
        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    static long allocation() {
        long nodes = 0;
        for (int i = 0; i < 40; i++) nodes += Tree.of(14).size();
        return nodes;
    }

    static long maps() {
        Map<Integer, Integer> hashed = new HashMap<>(), sorted = new TreeMap<>();
        for (int i = 0; i < 200_000; i++) hashed.merge(i * 7919 % 30_011, 1, Integer::sum);
        for (int i = 0; i < 50_000; i++) sorted.put(i * 7919 % 5003, i);
        long sum = 0;
        for (var entry : hashed.entrySet()) sum += entry.getValue() * sorted.getOrDefault(entry.getKey(), 1);
        return sum;
    }

    static long strings() {
        var text = new StringBuilder();
        for (int i = 0; i < 50_000; i++) text.append("word").append(i % 1000).append(' ');
        long sum = 0;
        for (String word : text.toString().split(" ")) {
            String changed = word.toUpperCase(Locale.ROOT) + ":" + word.length();
            sum += changed.hashCode() + changed.indexOf(':') + Integer.parseInt(word.substring(4)) + (word.equals("word7") ? 1 : 0);
        }
        return sum;
    }

    static long streams() {
        List<Integer> numbers = IntStream.range(0, 200_000).boxed().toList();
        return numbers.stream().filter(i -> i % 3 != 0).mapToLong(i -> (long) i * i).sum()
            + numbers.stream().collect(Collectors.groupingBy(i -> i % 100, Collectors.counting())).get(7);
    }

    static long sorting() {
        Random random = new Random(1);
        int[] numbers = random.ints(100_000).toArray();
        List<Long> boxes = new ArrayList<>(random.longs(40_000).boxed().toList());
        Arrays.sort(numbers);
        boxes.sort(Comparator.comparingLong(Math::abs));
        return numbers[500] + boxes.get(500);
    }

    static long locks() {
        var list = new Vector<Integer>(List.of(1));
        var lock = new ReentrantLock();
        var map = new ConcurrentHashMap<Integer, Integer>();
        long sum = 0;
        for (int i = 0; i < 300_000; i++) {
            sum += list.get(0);
            lock.lock();
            try { map.put(i & 63, 1); } finally { lock.unlock(); }
        }
        return sum + map.size();
    }

    public static void main(String[] args) throws Exception {
        LongSupplier kernel = Map.<String, LongSupplier>of("arrays", Kernels::arrays, "allocation", Kernels::allocation, "maps", Kernels::maps,
            "strings", Kernels::strings, "streams", Kernels::streams, "sorting", Kernels::sorting, "locks", Kernels::locks).get(args[0]);
        long expected = kernel.getAsLong();
        System.out.println(expected);
        Rounds.time(() -> { if (kernel.getAsLong() != expected) throw new AssertionError(); });
    }
}
