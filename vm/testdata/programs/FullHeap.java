/** Needs a new class while there is no room for even the smallest object. */
public class FullHeap {
    static Object[] held;

    public static void main(String[] args) {
        boolean failed = false;
        new OutOfMemoryError(); // catching it must not have to ask the class loader
        for (int length = 1 << 16; length > 0; length /= 2) {
            try {
                while (true) {
                    Object[] next = new Object[length];
                    next[0] = held;
                    held = next;
                }
            } catch (OutOfMemoryError full) {
                try {
                    if (length == 1) new java.util.concurrent.Phaser();
                } catch (OutOfMemoryError stillFull) {
                    failed = true;
                }
            }
        }
        held = null;
        System.out.println(failed + " " + new java.util.concurrent.Phaser(1).arrive());
    }
}
