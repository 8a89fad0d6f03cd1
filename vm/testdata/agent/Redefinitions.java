import java.lang.annotation.*;
import java.lang.classfile.*;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.*;
import java.lang.instrument.*;
import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class Redefinitions {
    interface Greeter { default String greet() { return "v0"; } }

    @Retention(RetentionPolicy.RUNTIME) @interface Label { String value(); long[] numbers() default 1; }

    static class Target implements Greeter {
        static int initialisations;
        static { initialisations++; }
        final String made = new String("v0");

        static String fixed() { return "v0"; }
        @Label(value = "first", numbers = {7, 8}) String virtual() { return "v0"; }
        synchronized String locked() { return "v0"; }
        Supplier<String> lambda() { return () -> "v0"; }

        /** Its frame outlives the redefinition. */
        static String around(Runnable pause) {
            String before = fixed();
            pause.run();
            try {
                return List.of(before, "v0", fixed()).get(3);
            } catch (IndexOutOfBoundsException e) {
                return String.join(" ", before, "v0", fixed());
            }
        }
    }

    static class Heir extends Target {}
    static class Overrider extends Target { @Override String virtual() { return "overridden"; } }
    static class Late { static String text() { return "loaded"; } }

    static final MethodHandle CONSTANT = handle();
    static MethodHandle variable = handle();

    static MethodHandle handle() {
        try {
            return MethodHandles.lookup().findStatic(Target.class, "fixed", MethodType.methodType(String.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static String everyWay(Target target, Supplier<String> lambda) throws Throwable {
        return String.join(" ", Target.fixed(), target.virtual(), target.locked(), target.greet(), new Target().made, lambda.get(),
            (String) CONSTANT.invokeExact(), (String) variable.invokeExact());
    }

    static void toVersion(int number) throws Exception {
        Agent.instrumentation.redefineClasses(
            new ClassDefinition(Target.class, Agent.withTexts(Agent.fileOf(Target.class), text -> text.replace("v0", "v" + number))),
            new ClassDefinition(Greeter.class, Agent.withTexts(Agent.fileOf(Greeter.class), text -> "g" + number)));
    }

    static void hotCode() throws Throwable {
        var heir = new Heir();
        Supplier<String> lambda = heir.lambda();
        Method reflected = Target.class.getDeclaredMethod("virtual");
        for (int version = 1; version <= 3; version++) {
            var seen = new TreeSet<String>();
            for (int i = 0; i < 4000; i++) {
                if (i == 3000) toVersion(version);
                seen.add((i < 3000 ? "before " : "after ") + everyWay(heir, lambda) + " " + reflected.invoke(heir));
            }
            System.out.println(seen);
        }
        System.out.println(everyWay(new Overrider(), lambda) + ", initialised " + Target.initialisations);
    }

    static void oldFrames() throws Exception {
        var paused = new CountDownLatch(2);
        var resume = new CompletableFuture<Void>();
        for (int i = 0; i < 3000; i++) Target.around(() -> {});
        var results = List.of(Thread.ofPlatform(), Thread.ofVirtual()).stream().map(builder -> {
            var task = new FutureTask<>(() -> Target.around(() -> { paused.countDown(); resume.join(); }));
            builder.start(task);
            return task;
        }).toList();
        paused.await();
        toVersion(4);
        System.gc();
        resume.complete(null);
        for (var result : results) System.out.println(result.get());
    }

    static volatile boolean spinning;

    static void runningLoop() throws Exception {
        var spinner = new Thread(() -> { for (int i = 0; !Target.fixed().equals("v5"); i++) if (i == 50_000) spinning = true; });
        spinner.start();
        while (!spinning) Thread.yield();
        toVersion(5);
        spinner.join();
    }

    static void annotations() throws Exception {
        Method stale = Target.class.getDeclaredMethod("virtual");
        var label = java.lang.classfile.Annotation.of(Label.class.describeConstable().orElseThrow(), AnnotationElement.ofString("value", "second"),
            AnnotationElement.ofArray("numbers", AnnotationValue.ofLong(1L << 40)));
        Agent.redefine(Target.class, Agent.edit(Agent.fileOf(Target.class), ClassTransform.transformingMethods((method, element) ->
            method.with(element instanceof RuntimeVisibleAnnotationsAttribute ? RuntimeVisibleAnnotationsAttribute.of(label) : element))));
        for (Method m : List.of(stale, Target.class.getDeclaredMethod("virtual")))
            System.out.println(m.getAnnotation(Label.class).value() + Arrays.toString(m.getAnnotation(Label.class).numbers()));
    }

    static void transformers() throws Exception {
        Instrumentation tool = Agent.instrumentation;
        var again = Agent.transforming("Redefinitions$Late", file -> Agent.withTexts(file, text -> text + " again"));
        tool.addTransformer(again, true);
        tool.addTransformer(Agent.transforming("Redefinitions$Late", file -> Agent.withTexts(file, text -> text + " once")));
        tool.addTransformer(Agent.transforming("Redefinitions$Late", file -> { throw new IllegalStateException(); }));
        System.out.println(Late.text());
        tool.retransformClasses(Late.class);
        System.out.println(Late.text());
        tool.removeTransformer(again);
        tool.retransformClasses(Late.class);
        System.out.println(Late.text());

        tool.addTransformer(Agent.transforming("java/lang/Object", file -> Agent.withTexts(file, text -> text.replace("@", " at "))), true);
        tool.retransformClasses(Object.class, String.class, Thread.class);
        System.out.println(new int[0].toString().startsWith("[I at "));
    }

    static void refusals() throws Exception {
        byte[] file = Agent.fileOf(Target.class);
        var nothing = MethodTypeDesc.of(ConstantDescs.CD_void);
        var changes = List.of(
            Agent.edit(file, ClassTransform.endHandler(c -> c.withField("added", ConstantDescs.CD_int, 0))),
            Agent.edit(file, ClassTransform.endHandler(c -> c.withMethodBody("added", nothing, 0, CodeBuilder::return_))),
            Agent.edit(file, ClassTransform.dropping(e -> e instanceof MethodModel m && m.methodName().equalsString("locked"))),
            Agent.edit(file, ClassTransform.dropping(e -> e instanceof Interfaces)),
            Agent.edit(file, ClassTransform.dropping(e -> e instanceof java.lang.classfile.attribute.NestHostAttribute)),
            Agent.edit(file, ClassTransform.endHandler(c -> c.withFlags(ClassFile.ACC_FINAL))),
            Agent.edit(file, ClassTransform.transformingMethods(m -> m.methodName().equalsString("locked"), MethodTransform.endHandler(m -> m.withFlags(0)))),
            Agent.edit(file, ClassTransform.transformingMethodBodies(m -> m.methodName().equalsString("fixed"), (code, e) -> { if (e instanceof Instruction) code.iconst_0().areturn(); })),
            Agent.fileOf(Heir.class), Arrays.copyOf(file, 100));
        byte[] greeter = Agent.withTexts(Agent.fileOf(Greeter.class), text -> "half done");
        for (byte[] changed : changes) {
            try {
                Agent.instrumentation.redefineClasses(new ClassDefinition(Greeter.class, greeter), new ClassDefinition(Target.class, changed));
            } catch (UnsupportedOperationException | LinkageError e) {
                System.out.println((e instanceof LinkageError ? e.getClass() : e) + ", " + new Target().greet());
            }
        }
        Runnable hidden = () -> {};
        for (Class<?> c : List.of(int.class, Target[].class, hidden.getClass())) {
            try {
                Agent.instrumentation.retransformClasses(c);
            } catch (UnmodifiableClassException e) {
                System.out.println("unmodifiable: " + !Agent.instrumentation.isModifiableClass(c));
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        Instrumentation tool = Agent.instrumentation;
        hotCode();
        oldFrames();
        runningLoop();
        annotations();
        refusals();
        transformers();
        System.out.println(List.of(tool.getAllLoadedClasses()).containsAll(List.of(Target[].class, String.class)) + " " + tool.getObjectSize(new long[100])
            + " " + List.of(tool.getInitiatedClasses(Target.class.getClassLoader())).containsAll(List.of(Target.class, String.class)));
    }
}
