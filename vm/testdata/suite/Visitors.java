import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.constant.*;

/** A class can die between the moment that a thread's stack is read and the moment that it is described. */
public class Visitors {
    public static void main(String... args) {
        var pause = ClassDesc.of("java.util.concurrent.locks.LockSupport");
        byte[] file = new Assembler().addClass("Visitor", Assembler.implementing("java.lang.Runnable").andThen(c -> c.withMethodBody("run", MTD_void, ACC_PUBLIC,
            code -> code.loadConstant(200_000L).invokestatic(pause, "parkNanos", MethodTypeDesc.of(CD_void, CD_long)).return_()))).files.get("Visitor");
        Thread host = Thread.ofPlatform().start(() -> Show.effect("visits", () -> {
            for (int i = 0; i < 100; i++) {
                ((Runnable) new Assembler().define("Visitor", file).getConstructor().newInstance()).run();
                System.gc();
            }
        }));
        while (host.isAlive()) {
            for (StackTraceElement frame : host.getStackTrace()) frame.toString();
        }
    }
}
