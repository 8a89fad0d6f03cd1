/** Has memory that it never writes to, and an array that it asks the kernel to leave out of a core. */
public class Undumped {
    static final byte[] secret = new byte[2 << 20];

    static native long untouched();

    static native int leaveOut(byte[] array);

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        Fixture.fact("untouched", untouched());
        if (leaveOut(secret) != 0) throw new IllegalStateException("madvise failed");
        Fixture.ready();
    }
}
