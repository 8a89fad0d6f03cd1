import java.util.concurrent.Semaphore;

/** Callers whose inlining depends on which classes their callees' loader has resolved. */
public class Inlining {
    static final class NeverLoaded {}
    static int sink;

    static int earlier(int x) { return x * 31 + (x >> 3) + (x ^ 5); }
    public static int withLibraryClass(Semaphore permits, int x) { return permits == null ? x : x + 1; }
    private static int withString(String text, int x) { return text == null ? x : x + text.length(); }
    private static int withUnloaded(NeverLoaded never, int x) { return never == null ? x + 3 : x; }

    static int callsEarlier(int x) { return earlier(x) + 1; }
    static int callsLibraryClass(Semaphore permits, int x) { return withLibraryClass(permits, x) + 1; }
    static int callsString(int x) { return withString("text", x) + 1; }
    static int callsUnloaded(int x) { return withUnloaded(null, x) + 1; }

    static int large(int x) {
        for (int i = 0; i < 3; i++) x = switch (x & 3) { case 0 -> x * 7 + 11; case 1 -> x / 3 + i; case 2 -> x ^ 99999; default -> x - 12345; };
        return x;
    }
    static int callsLargeRarely(int x) { return x % 16 == 0 ? large(x) : x; }

    public static void main(String[] args) {
        Semaphore permits = new Semaphore(1);
        for (int i = 0; i < 5000; i++) sink += earlier(i);
        for (int i = 0; i < 5000; i++) sink += callsEarlier(i) + callsLibraryClass(permits, i) + callsString(i) + callsUnloaded(i) + callsLargeRarely(i);
        System.out.println(sink);
    }
}
