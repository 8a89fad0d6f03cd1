import java.util.concurrent.CountDownLatch;

public class Initialization {
    static int log(String what) { System.out.println(what); return 1; }

    interface Plain { int X = log("Plain"); }
    interface Defaults { int X = log("Defaults"); default void m() {} }
    interface Sub extends Defaults { int Y = log("Sub"); }
    static class Parent { static int inherited = log("Parent"); static final String CONSTANT = "constant"; static final long WIDE = 1L << 40; }
    static class Child extends Parent implements Plain, Sub { static { log("Child"); } static void touch() {} }
    static class First { static int a = Second.b + 1; }
    static class Second { static int b = First.a + 10; }
    static class Failing { static int x = 1 / (log("Failing") - 1); }
    static class FailingChild extends Failing {}
    static class Erring { static { if (true) throw new AssertionError("as is"); } }
    static class Lazy { static { log("Lazy"); } }

    static final CountDownLatch started = new CountDownLatch(1);
    static class Slow {
        static int value;
        static int read() { return value; }
        static {
            started.countDown();
            for (int i = 0; i < 20_000; i++) read();
            try { Thread.sleep(100); } catch (InterruptedException e) { throw new Error(e); }
            value = 42;
        }
    }

    public static void main(String[] args) throws Exception {
        Show.value("constants", () -> Parent.CONSTANT + Parent.WIDE + new Child[1].length + Child.class);
        Show.value("inherited field", () -> Child.inherited);
        Show.effect("static call", Child::touch);
        Show.value("interface field", () -> Sub.Y + Plain.X);
        Show.value("constant by reflection", () -> Parent.class.getDeclaredField("WIDE").get(null));
        Show.value("cycle", () -> First.a + " " + Second.b);
        Show.value("failure", () -> Failing.x);
        Show.value("failure again", () -> Failing.x);
        Show.value("failed parent", FailingChild::new);
        Show.value("error", Erring::new);
        Show.value("without", () -> Class.forName("Initialization$Lazy", false, Initialization.class.getClassLoader()));
        Show.value("array", () -> Class.forName("[LInitialization$Lazy;"));
        Show.value("with", () -> Class.forName("Initialization$Lazy"));
        new Thread(Slow::read).start();
        started.await();
        Show.value("waits for another thread", () -> Slow.read());
    }
}
