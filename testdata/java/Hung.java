import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Leaves threads stuck in every way that a thread dump can show, then prints the threads that it sees. */
public class Hung {
    static final class Account {}
    static final class Ledger {}

    static volatile int sink;

    public static void main(String[] args) throws Exception {
        monitorDeadlock();
        lockDeadlock();
        mixedDeadlock();
        waiters();
        compiled();
        start("deep", () -> recurse(700));
        start("reflective", () -> {
            Method method = Hung.class.getDeclaredMethod("recurse", int.class);
            return method.invoke(null, 1);
        });
        start("initialising", () -> Class.forName("Hung$SlowToInitialise"));
        start("accepting", () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
        // Names that the VM gives to its own hidden threads.
        for (String name : new String[] {"C2 CompilerThread0", "Service Thread", "Training replay thread"}) {
            Thread impostor = new Thread(() -> { for (;;) LockSupport.park(); }, name);
            impostor.setDaemon(true);
            impostor.start();
        }
        Fixture.settle();
        Fixture.ready();
    }

    static void monitorDeadlock() {
        Object account = new Account(), ledger = new Ledger();
        CountDownLatch both = new CountDownLatch(2);
        start("transfer", () -> lockBoth(account, ledger, both));
        start("audit", () -> lockBoth(ledger, account, both));
        start("bystander", () -> {
            both.await();
            synchronized (account) { return null; }
        });
    }

    static Object lockBoth(Object first, Object second, CountDownLatch both) throws Exception {
        synchronized (first) {
            meet(both);
            synchronized (second) { return null; }
        }
    }

    static void lockDeadlock() {
        Lock plain = new ReentrantLock(), write = new ReentrantReadWriteLock().writeLock();
        CountDownLatch both = new CountDownLatch(2);
        start("lock-1", () -> { plain.lock(); meet(both); write.lock(); return null; });
        start("lock-2", () -> { write.lock(); meet(both); plain.lock(); return null; });
    }

    static void mixedDeadlock() {
        Lock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        start("mixed-1", () -> { lock.lock(); meet(both); return onClass(null, null); });
        start("mixed-2", () -> onClass(both, lock));
    }

    static synchronized Object onClass(CountDownLatch both, Lock lock) throws Exception {
        meet(both);
        lock.lock();
        return null;
    }

    static void waiters() throws Exception {
        Object forever = new Object(), timed = new int[0], notified = new Ledger();
        start("waiting", () -> { synchronized (forever) { synchronized (forever) { forever.wait(); } } return null; });
        start("timed-waiting", () -> { synchronized (timed) { timed.wait(Fixture.HOUR); } return null; });
        start("timed-parked", () -> { for (;;) LockSupport.parkNanos(timed, Fixture.HOUR * 1000000); });
        Thread relocking = start("relocking", () -> { synchronized (notified) { notified.wait(); } return null; });
        while (relocking.getState() != Thread.State.WAITING) Thread.sleep(5);
        start("notifier", () -> { synchronized (notified) { notified.notify(); return recurse(0); } });
    }

    /** Ends up blocked, and asleep, inside compiled code with inlined callees that hold locks. */
    static void compiled() throws Exception {
        Object outer = new Account(), inner = new Ledger(), free = new Ledger();
        for (int i = 0; i < 30000; i++) sink += hot(outer, inner, i);
        for (int i = 0; i < 30000; i++) sink += withEliminatedLock(i % 2000 == 0 ? 1 : 0);
        CountDownLatch held = new CountDownLatch(1);
        start("holder", () -> { synchronized (inner) { held.countDown(); return recurse(0); } });
        held.await();
        start("compiled-blocked", () -> hot(free, inner, 1));
        start("compiled-asleep", () -> withEliminatedLock(Fixture.HOUR));
    }

    static int hot(Object outer, Object inner, int n) {
        synchronized (outer) { return middle(inner, n) + 1; }
    }

    static int middle(Object inner, int n) { return leaf(inner, n) * 3; }

    static int leaf(Object inner, int n) {
        synchronized (inner) { return n ^ sink; }
    }

    static int withEliminatedLock(long millis) throws Exception {
        synchronized (new Account()) {
            if (millis > 0) Thread.sleep(millis);
            return 1;
        }
    }

    static final class SlowToInitialise {
        static { LockSupport.park(); while (sink != 42) LockSupport.park(); }
    }

    static Object recurse(int depth) throws Exception {
        if (depth > 0) return recurse(depth - 1);
        Thread.sleep(Fixture.HOUR);
        return null;
    }

    static void meet(CountDownLatch both) throws Exception {
        both.countDown();
        both.await();
    }

    static Thread start(String name, Callable<?> work) { return Fixture.start(name, work); }
}
