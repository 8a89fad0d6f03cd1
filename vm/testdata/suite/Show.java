import java.util.Arrays;

/** Prints outcomes, for the tests to compare between two JVMs. */
final class Show {
    interface Action { void run() throws Throwable; }
    interface Expression { Object get() throws Throwable; }

    static void value(String name, Expression expression) {
        String outcome;
        try {
            outcome = Arrays.deepToString(new Object[] {expression.get()});
        } catch (Throwable thrown) {
            outcome = thrown + (thrown.getCause() == null ? "" : " from " + thrown.getCause().getClass());
        }
        System.out.println(name + ": " + outcome);
    }

    static void effect(String name, Action action) {
        value(name, () -> { action.run(); return "done"; });
    }

    /** For errors whose message no specification gives. */
    static void kind(String name, Expression expression) {
        value(name, () -> {
            try {
                return expression.get();
            } catch (Throwable thrown) {
                return thrown.getClass();
            }
        });
    }
}
