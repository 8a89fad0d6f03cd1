import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Hangs in each way that its arguments name. The threads of each have names that start with that name. */
public class Stuck {
    public static void main(String[] args) throws Exception {
        for (String way : args) Stuck.class.getDeclaredMethod(way).invoke(null);
        Fixture.settle();
        Fixture.ready();
    }

    static Object meet(CountDownLatch latch) throws InterruptedException {
        latch.countDown();
        latch.await();
        return null;
    }

    static Object sleep() throws InterruptedException {
        Thread.sleep(Fixture.HOUR);
        return null;
    }

    static ExecutorService pool(String name, int size) {
        AtomicInteger count = new AtomicInteger();
        return Executors.newFixedThreadPool(size, work -> new Thread(work, name + "-" + count.incrementAndGet()));
    }

    static void monitors() {
        Object a = new Object(), b = new Object();
        CountDownLatch both = new CountDownLatch(2);
        Fixture.start("monitors-1", () -> { synchronized (a) { meet(both); synchronized (b) { return null; } } });
        Fixture.start("monitors-2", () -> { synchronized (b) { meet(both); synchronized (a) { return null; } } });
        for (int i = 0; i < 3; i++) Fixture.start("bystander", () -> { both.await(); synchronized (a) { return null; } });
    }

    /** The hook needs the monitor that the exiting thread holds. */
    static void exit() {
        Object state = new Object();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> { synchronized (state) { state.notify(); } }, "exit-hook"));
        Fixture.start("exit-caller", () -> { synchronized (state) { System.exit(0); return null; } });
    }

    static void upgrade() {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Fixture.start("upgrade-1", () -> { lock.readLock().lock(); lock.writeLock().lock(); return null; });
    }

    /** The reader in the cycle is not the first, whom the lock would name. */
    static void readers() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Object monitor = new Object();
        CountDownLatch both = new CountDownLatch(2);
        lock.readLock().lock();
        Fixture.start("readers-1", () -> { lock.readLock().lock(); meet(both); synchronized (monitor) { return null; } });
        Fixture.start("readers-2", () -> { synchronized (monitor) { meet(both); lock.writeLock().lock(); return null; } });
        both.await();
        lock.readLock().unlock();
    }

    static void future() {
        Object monitor = new Object();
        FutureTask<Object> task = new FutureTask<>(() -> { synchronized (monitor) { return null; } });
        Fixture.start("future-1", () -> { synchronized (monitor) { new Thread(task, "future-2").start(); return task.get(); } });
    }

    static void abandoned() throws Exception {
        Lock lock = new ReentrantLock();
        Fixture.start("careless", () -> { lock.lock(); return null; }).join();
        Fixture.start("abandoned-1", () -> { lock.lock(); return null; });
    }

    static void abandonedRead() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Fixture.start("careless reader", () -> { lock.readLock().lock(); return null; }).join();
        Fixture.start("abandonedRead-1", () -> { lock.writeLock().lock(); return null; });
    }

    static final CountDownLatch initialising = new CountDownLatch(2);

    static boolean bothBegun() {
        try {
            return meet(initialising) == null;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static class Chicken { static Object egg = bothBegun() ? new Egg() : null; }
    static class Egg { static Object chicken = bothBegun() ? new Chicken() : null; }

    static void classes() {
        Fixture.start("classes-1", () -> new Chicken());
        Fixture.start("classes-2", () -> new Egg());
    }

    /** The lambda's body is a method of the class, so no other thread can run it yet. */
    static class Eager {
        static final Object value = CompletableFuture.supplyAsync(() -> "", work -> new Thread(work, "initialiser-2").start()).join();
    }

    static void initialiser() { Fixture.start("initialiser-1", () -> new Eager()); }

    static void contention() throws Exception {
        Object monitor = new Object();
        CountDownLatch held = new CountDownLatch(1);
        Fixture.start("contention-owner", () -> { synchronized (monitor) { held.countDown(); return sleep(); } });
        held.await();
        for (int i = 0; i < 5; i++) Fixture.start("contention-" + i, () -> { synchronized (monitor) { return null; } });
    }

    static void fill(ExecutorService pool, int tasks, Callable<?> task) {
        for (int i = 0; i < tasks; i++) pool.submit(task);
    }

    static void starved() {
        ExecutorService pool = pool("starved", 2);
        CountDownLatch both = new CountDownLatch(2);
        fill(pool, 2, () -> { meet(both); return pool.submit(() -> 1).get(); });
    }

    static void starvedStages() {
        ExecutorService pool = pool("starvedStages", 1);
        fill(pool, 1, () -> CompletableFuture.supplyAsync(() -> 1, pool).thenApply(n -> n + 1).join());
    }

    static void starvedLatch() {
        ExecutorService pool = pool("starvedLatch", 1);
        CountDownLatch done = new CountDownLatch(1);
        fill(pool, 1, () -> { pool.execute(done::countDown); done.await(); return null; });
    }

    static ServerSocket server;

    /** The server accepts nothing, and the kernel completes the connections for it. */
    static void sockets() throws Exception {
        server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        InetSocketAddress address = new InetSocketAddress("127.0.0.1", server.getLocalPort());
        Fixture.fact("port", server.getLocalPort());
        ExecutorService pool = pool("sockets", 3);
        fill(pool, 1, () -> SocketChannel.open(address).read(ByteBuffer.allocate(1)));
        fill(pool, 9, () -> new Socket(address.getAddress(), address.getPort()).getInputStream().read());
    }

    /** Each child ends when its stdin closes, with this JVM. */
    static void children() throws Exception {
        CountDownLatch started = new CountDownLatch(2);
        fill(pool("children", 2), 5, () -> {
            Process child = new ProcessBuilder("/bin/cat").start();
            started.countDown();
            return child.waitFor();
        });
        started.await();
    }

    /** Two pools with a backlog, for counting. */
    static void backlogs() {
        fill(pool("backlogs", 2), 6, () -> sleep());
        fill(new ForkJoinPool(2), 5, () -> sleep());
    }

    /** All that looks like trouble, and is none. */
    static void healthy() throws Exception {
        ExecutorService idle = pool("idle", 3);
        for (int i = 0; i < 7; i++) idle.submit(() -> 1).get();
        CountDownLatch gate = new CountDownLatch(1);
        fill(pool("gated", 2), 2, () -> { gate.await(); return null; });
        Executors.newScheduledThreadPool(1, work -> new Thread(work, "timer-1")).schedule(() -> 1, 1, TimeUnit.HOURS);
        fill(new ForkJoinPool(2), 2, () -> sleep());
        Thread sleeper = Fixture.start("sleeper", () -> sleep());
        for (int i = 0; i < 3; i++) Fixture.start("joiner", () -> { sleeper.join(); return null; });
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        for (int i = 0; i < 3; i++) Fixture.start("acceptor", () -> { synchronized (listener) { return listener.accept(); } });
    }
}
