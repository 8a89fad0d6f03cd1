import java.lang.annotation.*;
import java.util.List;

/** Has records of each kind, in a sealed family, with the attributes that go with them. */
public class Records {
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.RECORD_COMPONENT) @interface Unit { String value() default "m"; }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Checked {}

    sealed interface Shape permits Empty, Line, Group {}
    record Empty() implements Shape {}
    record Line(@Unit("cm") double length, @Checked String name, int width) implements Shape { static int made; }
    record Group<T extends Shape>(List<T> plain, @Unit List<@Checked T> marked) implements Shape {}

    public static void main(String[] args) throws Exception {
        List<Object> all = List.of(new Empty(), new Line(1, "a", 2), new Group<>(List.of(), List.of()), Unit.class);
        System.out.println("READY");
        System.in.read();
    }
}
