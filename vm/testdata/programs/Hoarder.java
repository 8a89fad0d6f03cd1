import java.util.*;

/** Fills the heap twice. */
public class Hoarder {
    record Item(int number, long[] padding) {}

    static final List<Item> ITEMS = new LinkedList<>();

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            try {
                for (int i = 0; ; i++) ITEMS.add(new Item(i, new long[5000]));
            } catch (OutOfMemoryError e) {
                ITEMS.clear();
                System.out.println("full");
            }
        }
    }
}
