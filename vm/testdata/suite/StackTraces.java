import java.util.*;
import java.util.function.Supplier;

public class StackTraces {
    static StackTraces root;
    StackTraces next;
    int[][] table = new int[2][];
    long wide;

    StackTraces follow(String name, Object[] rest) { return next; }
    static <T> T nested(int depth, Supplier<T> action) { return depth == 0 ? action.get() : nested(depth - 1, action); }
    static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    static class Custom extends RuntimeException { Custom() { super("custom"); } }

    void nulls(int index, String parameter) {
        Show.value("field", () -> next.next);
        Show.effect("store", () -> next.wide = 1);
        Show.value("static", () -> root.table);
        Show.value("element", () -> table[1][0]);
        Show.effect("element store", () -> table[index][0] = 1);
        Show.value("length", () -> follow("", null).table.length);
        Show.value("parameter", () -> parameter.regionMatches(0, "", 1, 2));
        Show.value("local", () -> { Object o = null; return ((List<?>) o).size(); });
        Show.value("merged", () -> (index > 0 ? next : root).wide);
        Show.effect("lock", () -> { synchronized (next) { wide++; } });
        Show.effect("throw", () -> { throw null; });
        Show.effect("explicit", () -> { throw new NullPointerException(); });
    }

    public static void main(String[] args) throws Exception {
        new StackTraces().nulls(1, null);
        Show.value("trace", () -> nested(2, () -> new Custom().getStackTrace()));
        Show.value("limit", () -> nested(2000, () -> new Error().getStackTrace().length));
        Show.value("native frame", () -> { try { System.arraycopy(args, 0, args, 0, 1); return null; } catch (RuntimeException e) { return e.getStackTrace()[0]; } });
        Show.value("walk", () -> nested(70, () -> StackWalker.getInstance().walk(s -> s.skip(60).map(f -> f + " " + f.getByteCodeIndex()).toList())));
        Show.value("types", () -> StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(s -> s.map(f -> f.getDeclaringClass() + f.getDescriptor()).toList()));
        Show.value("classes", () -> StackWalker.getInstance(StackWalker.Option.DROP_METHOD_INFO).walk(s -> s.map(StackWalker.StackFrame::getClassName).toList()));
        Show.value("hidden", () -> StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES).walk(s -> s.count()));
        Show.value("caller", () -> StackTraces.class.getDeclaredMethod("caller").invoke(null));
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            throw new IllegalStateException("uncaught", e);
        }
    }
}
