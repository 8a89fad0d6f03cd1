import java.lang.instrument.Instrumentation;

/** An agent that retransforms a class while a thread runs its old code, and holds an array as large as its argument says. */
public class Redefined {
    static final class Subject {
        int value = 41;
        Object await() throws Exception { Thread.sleep(Fixture.HOUR); return this; }
    }

    static Instrumentation instrumentation;
    static final Subject subject = new Subject();
    static long[] array;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    public static void main(String[] args) throws Exception {
        array = new long[Integer.parseInt(args[0])];
        array[array.length - 1] = 42;
        Fixture.start("old code", subject::await);
        Fixture.settle();
        for (int i = 0; i < 3; i++) instrumentation.retransformClasses(Subject.class);
        Fixture.ready();
    }
}
