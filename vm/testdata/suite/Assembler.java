import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Consumer;

/** A loader of classes that javac would not write. */
final class Assembler extends ClassLoader {
    static final MethodTypeDesc TO_INT = MethodTypeDesc.of(CD_int);
    final Map<String, byte[]> files = new HashMap<>();
    int version = JAVA_25_VERSION;

    Assembler() { super(null); }
    Assembler(ClassLoader parent) { super(parent); }

    static ClassDesc type(String name) { return ClassDesc.of(name); }

    Assembler version(int major) { version = major; return this; }

    Assembler add(String name, int flags, String parent, Consumer<ClassBuilder> body) {
        files.put(name, ClassFile.of(StackMapsOption.DROP_STACK_MAPS, DeadCodeOption.KEEP_DEAD_CODE).build(type(name), c -> {
            c.withVersion(version, 0).withFlags(flags).withSuperclass(type(parent));
            if ((flags & ACC_INTERFACE) == 0) {
                c.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> code.aload(0).invokespecial(type(parent), INIT_NAME, MTD_void).return_());
            }
            body.accept(c);
        }));
        return this;
    }

    Assembler addClass(String name, Consumer<ClassBuilder> body) { return add(name, ACC_PUBLIC, "java.lang.Object", body); }
    Assembler addInterface(String name, Consumer<ClassBuilder> body) { return add(name, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, "java.lang.Object", body); }

    static Consumer<ClassBuilder> method(int flags, int result) {
        return c -> c.withMethod("m", TO_INT, flags, m -> {
            if ((flags & (ACC_ABSTRACT | ACC_NATIVE)) == 0) m.withCode(code -> code.loadConstant(result).ireturn());
        });
    }

    static Consumer<ClassBuilder> implementing(String... names) {
        return c -> c.withInterfaceSymbols(Arrays.stream(names).map(Assembler::type).toList());
    }

    static CodeBuilder create(CodeBuilder code, String name) { return code.new_(type(name)).dup().invokespecial(type(name), INIT_NAME, MTD_void); }

    /** Runs code that leaves an int, twice, since a failure to link must repeat. */
    void run(String title, Consumer<CodeBuilder> body) {
        addClass("Main", c -> c.withMethodBody("run", TO_INT, ACC_PUBLIC | ACC_STATIC, code -> { body.accept(code); code.ireturn(); }));
        for (int i = 0; i < 2; i++) {
            Show.kind(title, () -> {
                try {
                    return loadClass("Main").getMethod("run").invoke(null);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        }
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] file = files.get(name);
        if (file == null) throw new ClassNotFoundException(name);
        return define(name, file);
    }

    Class<?> define(String name, byte[] file) { return defineClass(name, file, 0, file.length); }
}
