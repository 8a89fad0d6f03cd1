import java.lang.reflect.Field;

/** Dies in the way that its second argument names, through C, Java and C again. The first is its library. */
public class Crash {
    static native void enter(String way);
    static native void die(String way);

    static void callback(String way) throws Exception {
        if (way.equals("unsafe")) {
            Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            field.setAccessible(true);
            field.getType().getMethod("putLong", long.class, long.class).invoke(field.get(null), 24L, 1L);
        }
        die(way);
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        System.out.println("READY");
        System.in.read();
        Fixture.start("doomed", () -> { enter(args[1]); return null; });
    }
}
