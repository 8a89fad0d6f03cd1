/** Holds up a thread on a lock that is a private string, with that string in its frame. */
public class Secretive {
    static Object holdUp(String token) throws Exception {
        synchronized (token) {
            Thread.sleep(Fixture.HOUR);
            return token;
        }
    }

    public static void main(String[] args) throws Exception {
        String token = new StringBuilder("secret-").append("string").toString();
        for (int i = 0; i < 8; i++) Fixture.start("user-" + i, () -> holdUp(token));
        Fixture.settle();
        Fixture.ready();
    }
}
