/** "train" makes work hot. Other modes never call it, and wait for standard input with Table initialised or not. */
public class Trained {
    static class Table { static final int[] SQUARES = {0, 1, 4, 9}; }

    static int work(int x) { return Table.SQUARES[x & 3] + x; }

    public static void main(String[] args) throws Exception {
        int sum = 0;
        if (args[0].equals("train")) {
            for (int i = 0; i < 5000; i++) sum += work(i);
            System.out.println(sum);
            return;
        }
        System.out.println("READY");
        System.in.read();
        System.out.println("initialising " + Table.SQUARES.length);
        while (System.in.read() >= 0) {}
    }
}
