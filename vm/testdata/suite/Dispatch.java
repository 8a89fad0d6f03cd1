import java.util.List;
import java.util.function.Supplier;

public class Dispatch {
    interface Top { default String name() { return "top"; } private String own() { return "own"; } default String viaPrivate() { return own(); } }
    interface Left extends Top { default String name() { return "left"; } static String named() { return "static"; } }
    interface Right extends Top { String toString(); }
    static class Both implements Right, Left {}
    static class Explicit extends Both implements Top { public String name() { return "explicit " + super.name(); } }
    static abstract class Miranda implements Supplier<String> { String call() { return get(); } }
    static class Concrete extends Miranda { public String get() { return "concrete"; } }
    static class Base { int field = 1; Base() { early(); } void early() {} private String hidden() { return "base"; } int size() { return 1; } }
    static class Derived extends Base { int field = 2; void early() { System.out.println("field is " + field); } String hidden() { return "derived"; } }
    static class Late extends Base { int size() { return 2; } }
    static class Copyable implements Cloneable { long a = 5; Object b = "b"; Copyable copy() throws Exception { return (Copyable) clone(); } }

    static Base current = new Base();

    /** The class that overrides size is loaded while the loop is running. */
    static int hierarchyChanges() throws Exception {
        int sum = 0;
        for (int i = 0; i < 300_000; i++) {
            if (i == 250_000) current = (Base) Class.forName("Dispatch$Late").getDeclaredConstructor().newInstance();
            sum += current.size();
        }
        return sum;
    }

    public static void main(String[] args) {
        for (Top t : List.of(new Top() {}, new Left() {}, new Right() {}, new Both(), new Explicit())) {
            Show.value("default", () -> t.name() + t.viaPrivate() + Left.named() + t.equals(t));
        }
        Show.value("miranda", () -> new Concrete().call());
        Show.value("hiding", () -> { Base b = new Derived(); return b.field + b.hidden() + ((Derived) b).field + ((Derived) b).hidden(); });
        Show.value("clone", () -> new Copyable().copy().a + "" + new Copyable().copy().b);
        Show.value("no clone", () -> new Object() { Object copy() throws Exception { return clone(); } }.copy());
        Show.value("cast", () -> (Runnable) (Object) new Both());
        Show.value("library cast", () -> (String) (Object) 1);
        Show.value("hierarchy", Dispatch::hierarchyChanges);
    }
}
