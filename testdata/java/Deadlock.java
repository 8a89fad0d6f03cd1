import java.util.concurrent.CountDownLatch;

/** The program of the recorded cores: two threads that take two locks in opposite orders. */
public class Deadlock {
    static final class Account {}
    static final class Ledger {}

    static final Account account = new Account();
    static final Ledger ledger = new Ledger();
    static final CountDownLatch both = new CountDownLatch(2);

    static void transfer() {
        synchronized (account) {
            meet();
            synchronized (ledger) {}
        }
    }

    static void audit() {
        synchronized (ledger) {
            meet();
            synchronized (account) {}
        }
    }

    static void meet() {
        both.countDown();
        while (both.getCount() > 0) Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        Thread transfer = new Thread("transfer") { public void run() { transfer(); } };
        Thread audit = new Thread("audit") { public void run() { audit(); } };
        transfer.start();
        audit.start();
        both.await();
        while (transfer.getState() != Thread.State.BLOCKED || audit.getState() != Thread.State.BLOCKED) Thread.sleep(10);
        System.out.println("READY");
        transfer.join();
    }
}
