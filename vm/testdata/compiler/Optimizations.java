/** Each method is there for one optimisation. The last rounds take a path that its code has never seen. */
public class Optimizations {
    static final int ROUNDS = 20_000;
    static final int[] numbers = new java.util.Random(1).ints(200).toArray();

    static int fail(int n) {
        if (n % 3 == 0) throw new IllegalStateException();
        return n;
    }

    static int catches(int n) {
        try {
            return fail(n);
        } catch (IllegalStateException e) {
            return -n;
        }
    }

    static int selects(int n) { return (n * 0x9e3779b9 < 0 ? n + 3 : 7) * 5; }

    static int unrolls(int n) {
        for (int i = 1; i < numbers.length; i++) n = n * 31 + numbers[i - 1];
        return n;
    }

    static int vectorises(int n) {
        for (int i = 0; i < numbers.length; i++) n += numbers[i] ^ i;
        return n;
    }

    static int locks(int n) {
        Object lock = new Object();
        synchronized (lock) {
            synchronized (lock) {
                if (n >= ROUNDS) n += Thread.holdsLock(lock) ? 1 : 2;
            }
        }
        return n;
    }

    static int boxes(int n) {
        Integer small = n % 100, large = n + 1000;
        Object[] both = {small, large};
        if (n >= ROUNDS) return (both[0] == Integer.valueOf(n % 100) ? 1 : 2) + (both[1] == large ? 10 : 20);
        return small + large;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < ROUNDS + 2; n++) sum = sum * 3 + catches(n) + selects(n) + unrolls(n) + vectorises(n) + locks(n) + boxes(n);
        System.out.println("sum " + sum);
    }
}
