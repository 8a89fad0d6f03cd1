import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.util.function.Consumer;

public class Linkage {
    static final ClassDesc A = ClassDesc.of("p.A"), I = ClassDesc.of("I");
    static final MethodTypeDesc M = Assembler.TO_INT;
    static final Consumer<ClassBuilder> EMPTY = c -> {};

    static CodeBuilder newA(CodeBuilder code) { return Assembler.create(code, "p.A"); }

    static void members() {
        for (int flags : new int[] {ACC_PUBLIC, ACC_PRIVATE, ACC_PROTECTED, 0, ACC_PUBLIC | ACC_STATIC, ACC_PUBLIC | ACC_FINAL, ACC_PUBLIC | ACC_STATIC | ACC_FINAL}) {
            Consumer<ClassBuilder> body = Assembler.method(flags, 7).andThen(c -> c.withField("f", CD_int, flags));
            new Assembler().addClass("p.A", body).run("invokevirtual " + flags, c -> newA(c).invokevirtual(A, "m", M));
            new Assembler().addClass("p.A", body).run("invokestatic " + flags, c -> c.invokestatic(A, "m", M));
            new Assembler().addClass("p.A", body).run("getfield " + flags, c -> newA(c).getfield(A, "f", CD_int));
            new Assembler().addClass("p.A", body).run("putfield " + flags, c -> newA(c).iconst_1().putfield(A, "f", CD_int).iconst_0());
            new Assembler().addClass("p.A", body).run("putstatic " + flags, c -> c.iconst_1().putstatic(A, "f", CD_int).getstatic(A, "f", CD_int));
            new Assembler().addInterface("I", Assembler.method(ACC_PUBLIC | ACC_ABSTRACT, 0)).addClass("p.A", body.andThen(Assembler.implementing("I")))
                .run("invokeinterface " + flags, c -> newA(c).invokeinterface(I, "m", M));
        }
        new Assembler().addClass("p.A", EMPTY).run("no method", c -> c.aconst_null().invokevirtual(A, "m", M));
        new Assembler().addClass("p.A", EMPTY).run("no field", c -> c.aconst_null().getfield(A, "f", CD_int));
        new Assembler().addClass("p.A", Assembler.method(ACC_PUBLIC | ACC_NATIVE, 0)).run("no native", c -> newA(c).invokevirtual(A, "m", M));
        new Assembler().addClass("p.A", c -> c.withField("f", CD_boolean, ACC_PUBLIC | ACC_STATIC))
            .run("boolean field", c -> c.bipush(6).putstatic(A, "f", CD_boolean).getstatic(A, "f", CD_boolean));
        new Assembler().run("boolean array", c -> c.iconst_1().newarray(TypeKind.BOOLEAN).dup().iconst_0().iconst_3().bastore().iconst_0().baload());
        MethodTypeDesc toByte = MethodTypeDesc.of(CD_byte);
        new Assembler().addClass("p.A", c -> c.withMethodBody("m", toByte, ACC_PUBLIC | ACC_STATIC, code -> code.sipush(0x1ff).ireturn()))
            .run("narrowed result", c -> c.invokestatic(A, "m", toByte));
    }

    static void classes() {
        new Assembler().run("missing", c -> newA(c).pop().iconst_0());
        new Assembler().run("missing, but null", c -> c.aconst_null().checkcast(A).instanceOf(A));
        new Assembler().add("p.A", 0, "java.lang.Object", EMPTY).run("not public", c -> c.ldc(A).pop().iconst_0());
        new Assembler().add("p.A", ACC_PUBLIC | ACC_ABSTRACT, "java.lang.Object", EMPTY).run("abstract", c -> newA(c).pop().iconst_0());
        new Assembler().run("not exported", c -> c.ldc(ClassDesc.of("jdk.internal.misc.VM")).pop().iconst_0());
        for (String parent : new String[] {"p.A", "Missing", "java.lang.String", "java.lang.Runnable", "java.lang.AbstractStringBuilder", "jdk.internal.loader.Resource"}) {
            new Assembler().add("p.A", ACC_PUBLIC, parent, EMPTY).run("extends " + parent, c -> c.ldc(A).pop().iconst_0());
        }
        for (String parent : new String[] {"java.lang.Object", "java.lang.constant.ConstantDesc"}) {
            new Assembler().addClass("p.A", Assembler.implementing(parent)).run("implements " + parent, c -> c.ldc(A).pop().iconst_0());
        }
        new Assembler().addClass("B", Assembler.method(ACC_PUBLIC | ACC_FINAL, 1)).add("p.A", ACC_PUBLIC, "B", Assembler.method(ACC_PUBLIC, 2))
            .run("overrides final", c -> newA(c).invokevirtual(A, "m", M));
        new Assembler().addClass("B", Assembler.method(0, 1)).add("p.A", ACC_PUBLIC, "B", Assembler.method(ACC_PUBLIC, 2))
            .run("no override across packages", c -> newA(c).invokevirtual(ClassDesc.of("B"), "m", M));
        new Assembler().addClass("B", Assembler.method(0, 1)).add("C", ACC_PUBLIC, "B", Assembler.method(ACC_PUBLIC, 2)).add("p.A", ACC_PUBLIC, "C", Assembler.method(ACC_PUBLIC, 3))
            .run("override through a wider method", c -> newA(c).invokevirtual(ClassDesc.of("B"), "m", M));
        for (String named : new String[] {"B", "C"}) {
            new Assembler().addClass("B", Assembler.method(ACC_PUBLIC, 1)).add("C", ACC_PUBLIC, "B", Assembler.method(0, 2)).add("p.A", ACC_PUBLIC, "C", Assembler.method(ACC_PUBLIC, 3))
                .run("override past a narrower method", c -> newA(c).invokevirtual(ClassDesc.of(named), "m", M));
        }
        new Assembler().addClass("B", Assembler.method(ACC_PRIVATE | ACC_STATIC, 1).andThen(c -> c.with(NestHostAttribute.of(ClassDesc.of("Main")))))
            .run("false nestmate", c -> c.invokestatic(ClassDesc.of("B"), "m", M));
        Assembler renamed = new Assembler().addClass("B", EMPTY);
        Show.kind("wrong name", () -> renamed.define("C", renamed.files.get("B")));
        Show.kind("twice", () -> renamed.define("B", renamed.files.get("B")) == renamed.define(null, renamed.files.get("B")));
        new Assembler().version(70).run("too new", CodeBuilder::iconst_0);
    }

    static void interfaces() {
        Consumer<ClassBuilder> declared = Assembler.method(ACC_PUBLIC | ACC_ABSTRACT, 0), one = Assembler.method(ACC_PUBLIC, 1), two = Assembler.method(ACC_PUBLIC, 2);
        new Assembler().addInterface("I", declared).addClass("p.A", one).run("not implemented", c -> newA(c).invokeinterface(I, "m", M));
        new Assembler().addInterface("I", declared).addClass("p.A", one).run("interface as class", c -> newA(c).invokevirtual(I, "m", M));
        new Assembler().addClass("p.A", one).run("class as interface", c -> newA(c).invokeinterface(A, "m", M));
        int round = 0;
        for (var second : java.util.List.of(two, declared, two.andThen(Assembler.implementing("I")), declared.andThen(Assembler.implementing("I")))) {
            for (boolean virtual : new boolean[] {false, true}) {
                new Assembler().addInterface("I", one).addInterface("J", second).addClass("p.A", Assembler.implementing("I", "J"))
                    .run("defaults " + round++, c -> { if (virtual) newA(c).invokevirtual(A, "m", M); else newA(c).invokeinterface(I, "m", M); });
            }
        }
    }

    /** One site names J, and meets a class that has only J's parent after any number of right ones. */
    @SuppressWarnings("unchecked")
    static void receivers(String method, int rightClasses) throws Exception {
        ClassDesc caller = ClassDesc.of("Caller"), j = ClassDesc.of("J");
        Assembler loader = new Assembler().addInterface("I", Assembler.method(ACC_PUBLIC, 1)).addClass("Wrong", Assembler.implementing("I"))
            .addInterface("J", Assembler.implementing("I").andThen(c -> c.with(NestHostAttribute.of(caller))
                .withMethodBody("own", M, ACC_PRIVATE, code -> code.iconst_2().ireturn())))
            .addClass("Caller", Assembler.implementing("java.util.function.ToIntFunction").andThen(c -> c.with(NestMembersAttribute.ofSymbols(j))
                .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_Object), ACC_PUBLIC, code -> code.aload(1).invokeinterface(j, method, M).ireturn())));
        Object[] right = new Object[rightClasses];
        for (int i = 0; i < right.length; i++) right[i] = loader.addClass("Right" + i, Assembler.implementing("J")).loadClass("Right" + i).getConstructor().newInstance();
        Object wrong = loader.loadClass("Wrong").getConstructor().newInstance();
        var site = (java.util.function.ToIntFunction<Object>) loader.loadClass("Caller").getConstructor().newInstance();
        for (int calls : new int[] {10, 3000}) {
            for (int i = 0; i < calls; i++) site.applyAsInt(right[i % right.length]);
            for (int i = 0; i < 2; i++) Show.kind("wrong receiver of " + method, () -> site.applyAsInt(wrong));
        }
    }

    /** Its field has the name of one that the VM reads in every loader. */
    static class Shadowing extends ClassLoader {
        final Object unnamedModule = "no module";
        Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }
    }

    static void dynamic() {
        var missing = ConstantDescs.ofCallsiteBootstrap(CD_Object, "missing", CD_CallSite);
        new Assembler().run("no bootstrap", c -> c.invokedynamic(DynamicCallSiteDesc.of(missing, M)));
        var parse = MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, CD_Integer, "parseInt", MethodTypeDesc.of(CD_int, CD_String));
        for (String text : new String[] {"12", "x"}) {
            new Assembler().run("dynamic constant", c -> c.ldc(DynamicConstantDesc.ofNamed(BSM_INVOKE, "_", CD_int, parse, text)));
        }
        new Assembler().run("null constant", c -> c.ldc(NULL).instanceOf(CD_Object));
        new Assembler().run("method type", c -> c.ldc(MethodTypeDesc.of(A)).pop().iconst_0());
        new Assembler().run("handle without a receiver", c -> c.invokestatic(CD_MethodHandle, "invoke", M));
        new Assembler().run("variable without a receiver", c -> c.invokestatic(CD_VarHandle, "get", M));
        new Assembler().run("handle as interface", c -> c.aconst_null().invokeinterface(CD_MethodHandle, "invoke", M));
        new Assembler().run("unbalanced exit", c -> c.ldc("lock").monitorexit().iconst_0());
        new Assembler().run("unbalanced entry", c -> Assembler.create(c, "java.lang.Object").monitorenter().iconst_0());
    }

    static void constraints() {
        ClassDesc shared = ClassDesc.of("Shared");
        MethodTypeDesc takes = MethodTypeDesc.of(CD_int, shared);
        for (boolean loadedFirst : new boolean[] {true, false}) {
            Assembler parent = new Assembler().addClass("Shared", EMPTY)
                .addClass("p.A", c -> c.withMethodBody("m", takes, ACC_PUBLIC | ACC_STATIC, code -> code.ldc(shared).pop().iconst_1().ireturn()));
            Assembler child = new Assembler(parent).addClass("Shared", EMPTY);
            child.define("Shared", child.files.get("Shared"));
            if (loadedFirst) Show.value("parent's", () -> parent.loadClass("Shared"));
            child.run("loader constraint", c -> c.aconst_null().invokestatic(A, "m", takes));
        }
    }

    public static void main(String[] args) throws Exception {
        members();
        classes();
        interfaces();
        for (String method : new String[] {"m", "own"}) {
            receivers(method, 1);
            receivers(method, 4);
        }
        Shadowing loader = new Shadowing();
        Show.value("shadowed field", () -> loader.define(new Assembler().addClass("B", EMPTY).files.get("B")).getModule() == loader.getUnnamedModule());
        dynamic();
        constraints();
    }
}
