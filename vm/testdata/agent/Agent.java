import java.lang.classfile.*;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.function.UnaryOperator;

public class Agent {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        System.out.println("premain " + options);
        instrumentation = given;
    }

    public static void agentmain(String options, Instrumentation given) {
        System.out.println("agentmain " + options);
        instrumentation = given;
    }

    /** Makes a class anew, so that its constants get other numbers. */
    static byte[] edit(byte[] file, ClassTransform change) {
        var tool = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
        return tool.transformClass(tool.parse(file), change);
    }

    static byte[] withTexts(byte[] file, UnaryOperator<String> change) {
        return edit(file, ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof ConstantInstruction load && (Object) load.constantValue() instanceof String text) code.ldc(change.apply(text));
            else code.with(element);
        }));
    }

    static byte[] fileOf(Class<?> c) throws java.io.IOException {
        return ClassLoader.getSystemResourceAsStream(c.getName().replace('.', '/') + ".class").readAllBytes();
    }

    static void redefine(Class<?> c, byte[] file) throws Exception {
        instrumentation.redefineClasses(new ClassDefinition(c, file));
    }

    static ClassFileTransformer transforming(String wanted, UnaryOperator<byte[]> change) {
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
                return wanted.equals(name) ? change.apply(file) : null;
            }
        };
    }
}
