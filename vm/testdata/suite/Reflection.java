import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Reflection {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER, ElementType.FIELD, ElementType.RECORD_COMPONENT})
    @interface Mark { int value() default 3; String[] names() default {"a"}; double real() default 1.5; long wide() default 2; }

    @Mark(1) sealed interface Root<T extends Comparable<T>> permits Pair, Leaf {}
    record Pair(@Mark int left, List<@Mark(2) String> right) implements Root<String>, Serializable {}
    static final class Leaf implements Root<Integer>, Serializable {
        @Mark(names = {"b", "c"}) private volatile long count = 4;
        static final String NAME = "leaf".trim();
        protected <E extends Exception> double scale(@Mark(7) long by, float... rest) throws E, IOException { return by * count; }
        static void fail() { throw new IllegalStateException("inside"); }
    }

    static Object sorted(Object[] items) { return Arrays.stream(items).map(Object::toString).sorted().toList(); }

    static void describe(Class<?> c) {
        Show.value(c.getName(), () -> new Object[] {c.toGenericString(), c.getModifiers(), c.getSimpleName(), c.getCanonicalName(), c.getGenericSuperclass(),
            c.getGenericInterfaces(), c.getDeclaringClass(), c.getEnclosingMethod(), c.getNestHost(), c.getPermittedSubclasses(), c.isRecord(), c.isHidden(),
            c.getRecordComponents(), c.getComponentType(), c.getPackageName(), c.getModule().getName(), c.accessFlags(), c.desiredAssertionStatus(),
            sorted(c.getDeclaredFields()), sorted(c.getDeclaredMethods()), sorted(c.getDeclaredConstructors()), sorted(c.getDeclaredClasses()), sorted(c.getNestMembers())});
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> c : new Class<?>[] {Reflection.class, Root.class, Pair.class, Leaf.class, Mark.class, Local.class, new Object() {}.getClass(),
                int.class, void.class, int[][].class, Leaf[].class, Thread.State.class, Map.Entry.class}) {
            describe(c);
        }
        Method scale = Leaf.class.getDeclaredMethod("scale", long.class, float[].class);
        Field count = Leaf.class.getDeclaredField("count");
        Show.value("annotations", () -> new Object[] {Root.class.getAnnotation(Mark.class).value(), count.getAnnotation(Mark.class).names(),
            ((Mark) scale.getParameterAnnotations()[0][0]).value(), count.getAnnotation(Mark.class).real(), count.getAnnotatedType().getAnnotations().length,
            Pair.class.getRecordComponents()[0].getAnnotation(Mark.class).wide(), Pair.class.getRecordComponents()[1].getGenericType()});
        Show.value("signatures", () -> new Object[] {scale.toGenericString(), Pair.class.getDeclaredConstructors()[0].getParameters()});
        Show.value("invoke", () -> scale.invoke(new Leaf(), 'a', null));
        Show.value("wrong argument", () -> scale.invoke(new Leaf(), 1.5, null));
        Show.value("wrong count", () -> scale.invoke(new Leaf()));
        Show.value("wrong receiver", () -> scale.invoke("s", 1, null));
        Show.value("throws", () -> Leaf.class.getDeclaredMethod("fail").invoke(null));
        Show.value("field", () -> { Leaf leaf = new Leaf(); count.setInt(leaf, -2); return count.get(leaf); });
        Show.effect("final field", () -> { Field f = Leaf.class.getDeclaredField("NAME"); f.setAccessible(true); f.set(null, ""); });
        Show.kind("encapsulated", () -> { String.class.getDeclaredField("value").setAccessible(true); return null; });
        Show.value("abstract", () -> InputStream.class.getConstructor().newInstance());
        for (String name : new String[] {"java/lang/String", "no.Such", "", "[V", "[[I", "[Lno.Such;", "[Ljava.lang.String", "int", "java.sql.Date"}) {
            Show.kind("forName " + name, () -> Class.forName(name));
        }
        Show.value("proxy", () -> ((Comparable<?>) Proxy.newProxyInstance(null, new Class<?>[] {Comparable.class}, (p, m, a) -> m.getName().length())).compareTo(null));
        Show.value("package", () -> String.class.getPackage() + " " + Reflection.class.getProtectionDomain().getCodeSource().getLocation().getProtocol());
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Object[] {new Pair(1, List.of("x")), new Leaf(), (Runnable & Serializable) () -> {}});
        Show.value("serialised", () -> Arrays.hashCode(bytes.toByteArray()));
        Show.value("deserialised", () -> ((Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())[0]);
    }
}
