/** Does nothing, and uses no lambda, which a JVM whose code cache is full cannot link. */
public class Idle {
    public static void main(String[] args) throws Exception {
        System.out.println("READY");
        while (System.in.read() >= 0) {}
    }
}
