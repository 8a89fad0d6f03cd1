import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;
import java.util.*;

public class Handles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final VarHandle BYTES = ValueLayout.JAVA_BYTE.varHandle();
    static long total;
    volatile int count;
    short small;
    Object thing;

    static double mix(int a, long b, String c) { return a + b * 0.5 + c.length(); }
    private String secret() { return "secret"; }
    public static class Guest { public static Object visit() throws Exception { return MethodHandles.classData(MethodHandles.lookup(), "_", String.class); } }

    /** The loop does nothing that would make a compiler look at the arena's state again. */
    static Object closeWhileReading() throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(64 << 20);
        var reading = new java.util.concurrent.FutureTask<>(() -> {
            for (long i = 0, sum = 0; ; i++) if ((sum += (byte) BYTES.get(segment, i & 0xffff)) != 0) return sum;
        });
        Thread.ofPlatform().daemon().start(reading);
        Thread.sleep(200);
        arena.close();
        return reading.get();
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle mix = LOOKUP.findStatic(Handles.class, "mix", methodType(double.class, int.class, long.class, String.class));
        Show.value("exact", () -> (double) mix.invokeExact(1, 2L, "abc"));
        Show.value("converting", () -> mix.invoke((byte) 1, 2, (Object) "abc"));
        Show.value("inexact", () -> (int) mix.invokeExact(1, 2L, "abc"));
        Show.value("spread", () -> mix.invokeWithArguments(List.of(1, 2L, "")));
        Show.value("bound", () -> MethodHandles.insertArguments(mix, 1, 8L, "x").invoke(3));
        Show.value("caught", () -> MethodHandles.catchException(mix, NullPointerException.class,
            MethodHandles.dropArguments(MethodHandles.constant(double.class, -1.0), 0, Exception.class)).invoke(1, 2, null));
        Show.value("virtual", () -> LOOKUP.findVirtual(Object.class, "toString", methodType(String.class)).invoke(List.of(1)));
        Show.value("interface", () -> LOOKUP.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2)));
        Show.value("private", () -> LOOKUP.findVirtual(Handles.class, "secret", methodType(String.class)).invoke(new Handles()));
        Show.value("constructor", () -> LOOKUP.findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("made"));
        Show.value("missing", () -> LOOKUP.findVirtual(String.class, "missing", methodType(void.class)));
        Show.kind("not static", () -> LOOKUP.findStatic(String.class, "length", methodType(int.class)));
        Show.kind("no access", () -> LOOKUP.findGetter(String.class, "value", byte[].class));
        Show.value("revealed", () -> LOOKUP.revealDirect(mix).reflectAs(java.lang.reflect.Method.class, LOOKUP));
        Show.value("static field", () -> { LOOKUP.findStaticSetter(Handles.class, "total", long.class).invoke(5); return total; });

        var site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle invoker = site.dynamicInvoker();
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i == 15_000) site.setTarget(MethodHandles.constant(int.class, 2));
            sum += (int) invoker.invokeExact();
        }
        System.out.println(sum);

        Handles h = new Handles();
        VarHandle count = LOOKUP.findVarHandle(Handles.class, "count", int.class), small = LOOKUP.findVarHandle(Handles.class, "small", short.class),
            thing = LOOKUP.findVarHandle(Handles.class, "thing", Object.class), view = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        Show.value("atomics", () -> new Object[] {count.compareAndSet(h, 0, 5), count.compareAndExchange(h, 0, 6), count.getAndAdd(h, 2), count.getAndBitwiseOr(h, 8),
            small.getAndSet(h, (short) -3), small.getVolatile(h), thing.compareAndExchange(h, null, "a"), thing.getAndSet(h, "b"), h.count});
        Show.value("view", () -> { byte[] b = new byte[9]; view.set(b, 1, 0x0102030405060708L); return b; });
        Show.value("mistyped", () -> (String) count.get(h));
        Show.value("handle by reflection", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(mix, (Object) args));
        Show.value("variable by reflection", () -> VarHandle.class.getMethod("get", Object[].class).invoke(count, (Object) args));
        Show.value("direct buffer", () -> ByteBuffer.allocateDirect(16).asIntBuffer().put(new int[] {1, 2, 3}).get(2));
        Show.value("arena", () -> {
            MemorySegment segment;
            try (Arena arena = Arena.ofShared()) { segment = arena.allocate(64).fill((byte) 1); System.out.println(segment.get(ValueLayout.JAVA_LONG, 8)); }
            return segment.get(ValueLayout.JAVA_BYTE, 0);
        });
        Show.value("closed while reading", Handles::closeWhileReading);

        byte[] guest = Handles.class.getResourceAsStream("Handles$Guest.class").readAllBytes();
        Class<?> hidden = LOOKUP.defineHiddenClassWithClassData(guest, "data", true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        Show.value("hidden", () -> new Object[] {hidden.isHidden(), hidden.getNestHost(), hidden.getName().split("/")[0], hidden.getMethod("visit").invoke(null)});
        Show.kind("hidden by name", () -> Class.forName(hidden.getName()));
    }
}
