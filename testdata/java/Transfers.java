import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Has two threads deadlocked at one stack, a lock with a holder and a waiter, and names that are hard on a page. */
public class Transfers {
    static final class Account {}

    static final ReentrantLock ledger = new ReentrantLock();

    static Object transfer(Account from, Account to, CountDownLatch both) throws Exception {
        synchronized (from) {
            both.countDown();
            both.await();
            synchronized (to) { return null; }
        }
    }

    public static void main(String[] args) throws Exception {
        Account[] accounts = {new Account(), new Account()};
        CountDownLatch both = new CountDownLatch(2), held = new CountDownLatch(1);
        String[] names = {"http-nio-8080-exec-1", new String(new char[5000]).replace((char) 0, 'x')};
        for (int i = 0; i < 2; i++) {
            int from = i;
            Fixture.start(names[i], () -> transfer(accounts[from], accounts[1 - from], both));
        }
        Fixture.start("keeper", () -> { ledger.lock(); held.countDown(); Thread.sleep(Fixture.HOUR); return null; });
        held.await();
        for (String name : new String[] {"\u05e9\u05dc\u05d5\u05dd", "\u0645\u0631\u062d\u0628\u0627", "clerk"}) {
            Fixture.start(name, () -> { ledger.lock(); return null; });
        }
        Fixture.settle();
        Fixture.ready();
    }
}
