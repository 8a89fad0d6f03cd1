/** Each request to the loader makes the VM ask for another class, on a stack too large to end that soon. */
public class Delegation extends ClassLoader {
    int next;

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException { return Class.forName("C" + next++, false, this); }

    public static void main(String[] args) {
        new Thread(null, () -> {
            try {
                new Delegation().loadClass("C");
            } catch (Throwable thrown) {
                System.out.println(thrown);
            }
        }, "deep", 1 << 30).start();
    }
}
