import java.util.*;

/** Damages class files at random, and prints what defining and linking each one throws. */
public class DamagedClasses {
    static class Victim implements Comparable<Victim> {
        static final long LIMIT = 1L << 40;
        private final List<String> names = new ArrayList<>();
        protected double weight;

        Victim(int count) { this(count > 0 ? new String[count] : new String[] {"none"}); }
        Victim(String[] given) { for (String s : given) names.add(s + weight); }

        public int compareTo(Victim other) { return weight < other.weight ? -1 : names.size() - other.names.size(); }

        synchronized Object pick(int key, long[][] table) throws Exception {
            try {
                switch (key) {
                    case 0: return table[key][1] += LIMIT;
                    case 1: return (Runnable) () -> weight++;
                    case 2: synchronized (names) { return new float[key][2]; }
                    default: return key > 100 ? names : new StringBuilder(key < 5 ? "a" : "b");
                }
            } catch (IllegalStateException | ArithmeticException e) {
                throw new Exception(e);
            } finally {
                weight = (char) key * 2.5f;
            }
        }
    }

    static final class Loader extends ClassLoader {
        Loader() { super(null); }
        void link(byte[] file) throws Exception {
            // Victim has no initialiser, so this verifies it and runs nothing.
            Class.forName(defineClass(null, file, 0, file.length).getName(), true, this);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] original = DamagedClasses.class.getResourceAsStream("DamagedClasses$Victim.class").readAllBytes();
        Random random = new Random(1);
        for (int round = 0, rounds = Integer.getInteger("rounds", 1500); round < rounds; round++) {
            byte[] file = original.clone();
            int at = random.nextInt(file.length);
            file[at] = (byte) (random.nextBoolean() ? random.nextInt(256) : file[at] + random.nextInt(-2, 3));
            String outcome = "linked";
            try {
                new Loader().link(file);
            } catch (LinkageError | SecurityException e) {
                outcome = e.getClass().getSimpleName() + (Boolean.getBoolean("messages") ? " " + e.getMessage().lines().findFirst() : "");
            }
            System.out.println(at + " " + file[at] + " " + outcome);
        }
    }
}
