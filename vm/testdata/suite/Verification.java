import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.DiscontinuedInstruction.*;
import java.lang.constant.*;
import java.util.function.Consumer;

public class Verification {
    static void both(String title, Consumer<CodeBuilder> body) {
        new Assembler().run(title, body);
        new Assembler().version(JAVA_5_VERSION).run(title + ", inferred", body);
    }

    static void types() {
        both("float as int", c -> c.fconst_0());
        both("int as object", c -> c.iconst_0().arraylength());
        both("half a long", c -> c.lconst_0().pop().iconst_0());
        both("overwritten long", c -> c.lconst_0().lstore(0).iconst_0().istore(1).lload(0).l2i());
        both("unset local", c -> c.iload(3));
        both("swapped long", c -> c.lconst_0().iconst_0().swap().pop2().iconst_0());
        both("dup2_x2", c -> c.iconst_1().iconst_2().lconst_1().dup2_x2().pop2().iadd().i2l().ladd().l2i());
        both("dup2_x1 and swap", c -> c.iconst_5().iconst_1().iconst_2().dup2_x1().swap().isub().imul().iadd().iadd());
        both("uninitialised", c -> c.new_(CD_Object).invokevirtual(CD_Object, "hashCode", Assembler.TO_INT));
        both("wrong constructor", c -> c.new_(CD_String).invokespecial(CD_Object, INIT_NAME, MTD_void).iconst_0());
        both("constructed twice", c -> Assembler.create(c, "java.lang.Object").invokespecial(CD_Object, INIT_NAME, MTD_void).iconst_0());
        both("wrong receiver", c -> c.ldc("s").invokevirtual(CD_Integer, "intValue", Assembler.TO_INT));
        both("wrong array", c -> c.iconst_1().newarray(TypeKind.FLOAT).iconst_0().iaload());
        both("throws a string", c -> c.ldc("s").athrow().iconst_0());
        both("protected", c -> c.ldc("s").invokevirtual(CD_Object, "clone", MethodTypeDesc.of(CD_Object)).pop().iconst_0());
        both("foreign invokespecial", c -> c.ldc("s").invokespecial(CD_String, "length", Assembler.TO_INT));
        both("wide locals", c -> c.iconst_5().istore(300).iinc(300, 1000).iload(300));
        both("branch", c -> { Label l = c.newLabel(); c.iconst_1().iconst_0().ifeq(l).pop().iconst_2().labelBinding(l); });
        both("uneven stacks", c -> { Label l = c.newLabel(); c.iconst_1().iconst_0().ifeq(l).fneg().labelBinding(l); });
        both("merged classes", c -> {
            Label l = c.newLabel();
            c.iconst_4().invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int)).iconst_0().ifeq(l)
                .checkcast(CD_Long).labelBinding(l).invokevirtual(CD_Number, "intValue", Assembler.TO_INT);
        });
        new Assembler().addClass("A", c -> c.withMethodBody(INIT_NAME, MethodTypeDesc.of(CD_void, CD_int), ACC_PUBLIC, CodeBuilder::return_))
            .run("no super call", c -> Assembler.create(c, "A").pop().iconst_0());
    }

    static CodeBuilder jsr(CodeBuilder c, Label target) { return c.with(JsrInstruction.of(target)); }

    /** Local 1 is an int for one caller and an object for the other, and the subroutine collects. */
    static void subroutines(CodeBuilder c) {
        Label outer = c.newLabel(), inner = c.newLabel(), end = c.newLabel(), from = c.newLabel(), to = c.newLabel(), handler = c.newLabel();
        jsr(c.iconst_0().istore(0).bipush(100).istore(1), outer).iload(0).iload(1).iadd().istore(0);
        jsr(c.iconst_3().newarray(TypeKind.INT).astore(1), outer).aload(1).arraylength().iload(0).iadd().goto_(end);
        jsr(c.labelBinding(outer).astore(2).iinc(0, 1), inner).with(RetInstruction.of(2));
        c.labelBinding(inner).astore(3).invokestatic(ClassDesc.of("java.lang.System"), "gc", MTD_void);
        c.labelBinding(from).aconst_null().athrow().labelBinding(to);
        c.labelBinding(handler).pop().iinc(0, 10).with(RetInstruction.of(3));
        c.exceptionCatchAll(from, to, handler).labelBinding(end);
    }

    public static void main(String[] args) {
        types();
        new Assembler().version(JAVA_4_VERSION).run("subroutines", Verification::subroutines);
        new Assembler().version(JAVA_6_VERSION).run("subroutines in 50", Verification::subroutines);
        new Assembler().version(JAVA_4_VERSION).run("recursive subroutine", c -> {
            Label l = c.newLabel();
            jsr(jsr(c, l).iconst_0().ireturn().labelBinding(l).astore(0), l).with(RetInstruction.of(0)).iconst_0();
        });
    }
}
