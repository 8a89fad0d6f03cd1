import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Leaves holes in malloc's arenas, and forgets to end 100 deflaters. For each line on stdin it prints malloc's own figures. */
public class Native {
    static final List<Object> kept = new ArrayList<>();

    static native void fragment();
    static native long[] mallinfo();

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        for (int i = 0; i < 150; i++) {
            Deflater deflater = new Deflater();
            if (i < 100) kept.add(deflater);
            else deflater.end();
        }
        kept.add(new Inflater());
        fragment();
        do {
            long[] figures = mallinfo();
            Fixture.fact("used", figures[0]);
            Fixture.fact("free", figures[1]);
            System.out.println("READY");
        } while (System.in.read() >= 0);
    }
}
