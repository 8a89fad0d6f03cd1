import java.nio.ByteBuffer;

/** Gets into the awkward state that its first argument names. */
public class Awkward {
    static Object kept;

    static native void sleepUninterruptibly();
    static native long mapWithHole(boolean ofFile);
    static native long mapTwin(int filling);

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "uninterruptible":
                System.load(args[1]);
                Fixture.start("on a dead disk", () -> { sleepUninterruptibly(); return null; });
                break;
            case "collecting":
                for (int i = 0; i < 1000000; i++) kept = new Object[] {kept};
                System.out.println("READY");
                for (;;) System.gc();
            case "sparse":
                ByteBuffer everyOtherPage = ByteBuffer.allocateDirect(66000 * 8192);
                for (int at = 0; at < everyOtherPage.capacity(); at += 8192) everyOtherPage.put(at, (byte) 1);
                kept = everyOtherPage;
                break;
            case "holes":
                System.load(args[1]);
                Fixture.fact("before-the-end", mapWithHole(true) + 4096);
                long guarded = mapWithHole(false);
                Fixture.fact("before-the-guard", guarded);
                Fixture.fact("after-the-guard", guarded + 2 * 4096);
                break;
            case "twins":
                System.load(args[1]);
                Fixture.fact("ones", mapTwin(1));
                Fixture.fact("twos", mapTwin(2));
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
        Fixture.ready();
    }
}
