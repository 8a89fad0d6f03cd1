import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;

/** Has orders to query, and known amounts of waste. For each line on stdin it adds 500 notes. */
public class Orders {
    enum Status { OPEN, PAID }
    static final class Customer { final String country; Customer(String country) { this.country = country; } }
    static final class Line { final int quantity; Line(int quantity) { this.quantity = quantity; } }
    static class Order {
        int id; long huge = Long.MAX_VALUE; double price; float rate = 0.1f; char grade = 'b'; boolean urgent; Integer boxed;
        Status status; Customer customer; String state = new String("shipped 线".toCharArray());
        final Map<String, Object> attributes = new HashMap<>();
        final List<Line> lines = new ArrayList<>(100);
        final Set<String> tags = new HashSet<>();
        final int[] digits = {1, 2, 3};
    }
    static final class Gift extends Order { final String wrapping = "red"; }
    static final class Link { Link next; final byte[] data = new byte[1000]; }
    static final class Note {}
    public static final class Plugin { static final byte[] TABLE = new byte[500_000]; }

    static final int LIMIT = 90;
    static final Map<Integer, Order> byId = new HashMap<>();
    static final List<Order> archive = new ArrayList<>();
    static final List<Note> notes = new ArrayList<>();
    static final Customer[] customers = {new Customer("NZ"), new Customer("PE"), null};
    static final WeakReference<Customer> recent = new WeakReference<>(customers[0]);
    static Link head, tail;
    static Object plugin;

    public static void main(String[] args) throws Exception {
        int count = Integer.getInteger("orders", 3000);
        for (int i = 0; i < count; i++) {
            Order order = i % 100 == 0 ? new Gift() : new Order();
            order.id = i;
            order.price = i / 4.0;
            order.urgent = i % 2 == 0;
            order.boxed = i % 10 == 0 ? null : i;
            order.status = i < 1000 ? Status.OPEN : Status.PAID;
            order.customer = customers[i % 3];
            if (i % 5 == 0) order.attributes.put("user", i % 10 == 0 ? "alice" : "bob");
            order.attributes.put("size", 7);
            order.lines.add(new Line(i % 4));
            if (i < 2000) byId.put(i, order);
            else archive.add(order);
        }
        Link last = head = new Link();
        for (int i = 1; i < 1000; i++) last = last.next = new Link();
        plugin = load();
        load();
        Scanner input = new Scanner(System.in);
        for (System.out.println("READY"); input.hasNextLine(); System.out.println("READY")) {
            input.nextLine();
            for (int i = 0; i < 500; i++) notes.add(new Note());
        }
        tail = last;
    }

    static ClassLoader load() throws Exception {
        URL classes = new java.io.File(System.getProperty("java.class.path").split(":")[0]).toURI().toURL();
        ClassLoader loader = new URLClassLoader(new URL[] {classes}, null);
        Class.forName("Orders$Plugin", true, loader);
        return loader;
    }
}
