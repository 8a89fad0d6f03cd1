import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.stream.IntStream;

public class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static final MemoryLayout POINT = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE), MIXED = MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE),
        PACKED = MemoryLayout.structLayout(JAVA_INT, JAVA_FLOAT, JAVA_BYTE, MemoryLayout.paddingLayout(3)),
        LARGE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));

    static MethodHandle c(String name, FunctionDescriptor shape, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).findOrThrow(name), shape, options);
    }

    static MemorySegment callback(String name, FunctionDescriptor shape, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, shape.toMethodType()), shape, arena);
    }

    /** Has C call back into Java, which calls on into C. */
    static String relay(String caller, String callee, FunctionDescriptor shape) throws Throwable {
        MethodHandle target = c(callee, shape);
        MemoryLayout result = shape.returnLayout().orElseThrow();
        boolean struct = result instanceof GroupLayout;
        MemorySegment stub = LINKER.upcallStub(struct ? target.bindTo(ARENA) : target, shape, ARENA);
        MethodHandle call = c(caller, FunctionDescriptor.of(result, ADDRESS));
        return struct ? Arrays.toString(((MemorySegment) call.invoke(ARENA, stub)).toArray(JAVA_LONG)) : call.invoke(stub).toString();
    }

    static int compared;

    static int compare(MemorySegment a, MemorySegment b) {
        if (compared++ % 500 == 0) System.gc();
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static Thread visitor;

    static long visit(long n) {
        visitor = Thread.currentThread();
        return n + 1;
    }

    static void sort() {
        try (var arena = Arena.ofConfined()) {
            var pointer = ADDRESS.withTargetLayout(JAVA_INT);
            MemorySegment numbers = arena.allocateFrom(JAVA_INT, IntStream.range(0, 300).map(i -> i * 7919 % 300).toArray());
            c("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 300L, 4L, callback("compare", FunctionDescriptor.of(JAVA_INT, pointer, pointer), arena));
            System.out.println(Arrays.equals(numbers.toArray(JAVA_INT), IntStream.range(0, 300).toArray()));
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static class Hot {
        static final MethodHandle NEGATED = c("negated", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)),
            LDEXP = c("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT)),
            ABS = c("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), Linker.Option.critical(false));

        static double loop() throws Throwable {
            double sum = 0;
            for (int i = 0; i < 20_000; i++) sum += (byte) NEGATED.invokeExact((byte) i) + (double) LDEXP.invokeExact(0.25 * i, i & 3) + (long) ABS.invokeExact(-3L * i);
            return sum;
        }
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("natives");
        System.out.println(c("is_odd", FunctionDescriptor.of(JAVA_BOOLEAN, JAVA_CHAR)).invoke('\uffff') + " " + Hot.loop());
        System.out.println(relay("call_point", "scale", FunctionDescriptor.of(POINT, POINT, JAVA_FLOAT)));
        System.out.println(relay("call_mixed", "heavier", FunctionDescriptor.of(MIXED, MIXED, PACKED)));
        System.out.println(relay("call_large", "reversed", FunctionDescriptor.of(LARGE, LARGE)));
        System.out.println(relay("call_many", "many", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_SHORT, JAVA_BYTE, JAVA_INT, JAVA_BYTE,
            JAVA_LONG, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE)));

        var shape = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        var values = new ArrayList<Object>(List.of(20));
        for (int i = 0; i < 10; i++) {
            shape = shape.appendArgumentLayouts(JAVA_LONG, JAVA_DOUBLE);
            values.addAll(List.of((long) i, i / 8.0));
        }
        System.out.println(c("average", shape, Linker.Option.firstVariadicArg(1)).invokeWithArguments(values));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        var errno = Linker.Option.captureCallState("errno");
        System.out.println(c("fail_with", FunctionDescriptor.of(JAVA_INT, JAVA_INT), errno).invoke(state, 42) + " " + state.get(JAVA_INT, 0));
        int[] inHeap = new int[6];
        c("fail_with", FunctionDescriptor.of(JAVA_INT, JAVA_INT), errno, Linker.Option.critical(true)).invoke(MemorySegment.ofArray(inHeap), 17);
        c("fill", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), Linker.Option.critical(true)).invoke(MemorySegment.ofArray(inHeap).asSlice(8), 4);
        System.out.println(Arrays.toString(inHeap));

        sort();
        Thread.startVirtualThread(Foreign::sort).join();
        MemorySegment visit = callback("visit", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), ARENA);
        System.out.println(c("on_new_thread", FunctionDescriptor.of(JAVA_LONG, ADDRESS)).invoke(visit) + " " + visitor.isDaemon() + " " + visitor.isAlive());
    }
}
