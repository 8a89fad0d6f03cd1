import static java.lang.classfile.ClassFile.*;

import java.lang.management.ManagementFactory;
import java.util.function.IntSupplier;

/** Classes come and go under one hot call site. Each takes the place in memory of an earlier one. */
public class Unloading {
    static int call(IntSupplier plugin) { return plugin.getAsInt(); }

    static IntSupplier load(int number) throws Exception {
        Assembler loader = new Assembler().addClass("Plugin", Assembler.implementing("java.util.function.IntSupplier").andThen(c -> {
            c.withMethodBody("getAsInt", Assembler.TO_INT, ACC_PUBLIC, code -> code.loadConstant(number).ireturn());
            for (int i = 0; i < Integer.getInteger("padding", 0); i++) c.constantPool().utf8Entry(i + "x".repeat(60_000));
        }));
        return (IntSupplier) loader.loadClass("Plugin").getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        int plugins = Integer.getInteger("plugins", 6);
        for (int number = 0; number < plugins; number++) {
            IntSupplier plugin = load(number);
            for (int i = 0; i < 20_000; i++) {
                if (call(plugin) != number) throw new AssertionError("plugin " + number + " ran the code of " + call(plugin));
            }
            plugin = null;
            if (plugins < 100) System.gc();
        }
        System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= plugins / 2);
    }
}
