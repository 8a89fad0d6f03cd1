import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;

/** More of Reported's kind, some of them among virtual threads. */
public class ReportedLately {
    static final List<Object> kept = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        ReportedLately.class.getDeclaredMethod(args[0]).invoke(null);
        Fixture.settle();
        Fixture.ready();
    }

    /** It is run with a log of collections on stdout, which is not read after READY. */
    static void gcLog() {
        System.err.println("READY");
        for (;;) System.gc();
    }

    static void closeDuringRead() throws Exception {
        var console = new BufferedReader(new InputStreamReader(new PipedInputStream(new PipedOutputStream())));
        Fixture.start("pump", console::readLine);
        Fixture.settle();
        Stuck.pool("debugger", 2).submit(() -> { console.close(); return null; });
    }

    static class Pool {
        final BlockingQueue<Object> idle = new LinkedBlockingDeque<>();

        Object getResource() throws Exception { return idle.take(); }
    }

    static void slotCache() throws Exception {
        ReadWriteLock slots = new ReentrantReadWriteLock();
        Pool pool = new Pool();
        kept.add(pool);
        Fixture.start("renew", () -> { slots.writeLock().lock(); return pool.getResource(); });
        Fixture.settle();
        for (int i = 0; i < 6; i++) Fixture.start("get-" + i, () -> { slots.readLock().lock(); return pool.idle.add(1); });
    }

    /** A listener whose queue is full drops what asks to connect, as a wrong address would. */
    static void connect() throws Exception {
        var full = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        kept.add(full);
        for (int i = 0; i < 2; i++) kept.add(new Socket(full.getInetAddress(), full.getLocalPort()));
        Fixture.fact("port", full.getLocalPort());
        Fixture.start("cache", () -> new Socket(full.getInetAddress(), full.getLocalPort()));
    }

    static void virtualBorrowers() {
        Pool pool = new Pool();
        kept.add(pool);
        var executor = Executors.newVirtualThreadPerTaskExecutor();
        for (int i = 0; i < 1000; i++) executor.submit(pool::getResource);
    }

    static void noResponse() throws Exception {
        var silent = new ServerSocket(0, 9, InetAddress.getLoopbackAddress());
        kept.add(silent);
        Executors.newCachedThreadPool().submit(() -> URI.create("http://127.0.0.1:" + silent.getLocalPort()).toURL().openStream());
    }

    static class BasicFuture {
        synchronized Object get(long millis) throws Exception { wait(millis); return null; }
    }

    static Object acquireEndpoint() throws Exception {
        var lease = new BasicFuture();
        kept.add(lease);
        return lease.get(Fixture.HOUR);
    }

    static void leaseNeverGranted() { Fixture.start("refresh", ReportedLately::acquireEndpoint); }

    static final BlockingQueue<Runnable> reserved = new SynchronousQueue<>();

    static void tryExecute(Runnable task) throws Exception { reserved.put(task); }

    static void selectorHandsOff() throws Exception {
        Selector idle = Selector.open(), stuck = Selector.open();
        Fixture.start("selector-0", idle::select);
        Fixture.start("selector-1", () -> { for (;; stuck.select()) tryExecute(() -> {}); });
    }

    static final BlockingQueue<Object> batches = new ArrayBlockingQueue<>(2);

    static Object nextBatch() throws Exception {
        for (;;) {
            Object batch = batches.poll(10, TimeUnit.MILLISECONDS);
            if (batch != null) return batch;
        }
    }

    static void lostUnpark() throws Exception {
        VirtualStuck.start("drain", () -> { for (;; batches.put(1)) LockSupport.park(); });
        Fixture.start("request", ReportedLately::nextBatch);
        Fixture.ready();
    }

    /** Before JDK 24, with two carriers. */
    static void appenderLock() throws Exception {
        Lock appender = new ReentrantLock();
        CountDownLatch held = new CountDownLatch(1), pinned = new CountDownLatch(1);
        VirtualStuck.start("holder", () -> { appender.lock(); held.countDown(); pinned.await(); appender.unlock(); return null; });
        held.await();
        for (int i = 0; i < 2; i++) VirtualStuck.start("dispatcher-" + i, () -> { synchronized (new Object()) { appender.lock(); return null; } });
        Fixture.settle();
        pinned.countDown();
    }

    static void nestedStreams() {
        ForkJoinPool shared = new ForkJoinPool(2);
        CountDownLatch both = new CountDownLatch(2);
        Runnable serialise = () -> {
            both.countDown();
            while (both.getCount() > 0) Thread.onSpinWait();
            var done = new CountDownLatch(1);
            Fixture.start("serialiser", () -> { shared.submit(done::countDown).get(); return null; });
            try {
                done.await();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        Fixture.start("deployer", () -> shared.submit(() -> IntStream.range(0, 2).parallel().forEach(n -> serialise.run())).get());
    }

    static class HttpOutput {
        final Lock lock = new ReentrantLock();
        final Condition complete = lock.newCondition();

        void block() throws Exception {
            lock.lock();
            complete.await(1, TimeUnit.HOURS);
        }

        Object write() throws Exception { block(); return null; }
    }

    static void writesNeverComplete() { Stuck.fill(Stuck.pool("server", 6), 20, () -> new HttpOutput().write()); }

    static void stopWaitsForRing() throws Exception {
        var ring = new Reported.Ring();
        Thread input = Fixture.start("generator", () -> { for (;;) ring.publishEvent(); });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                input.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }, "graceful-shutdown"));
        System.out.println("READY");
        System.exit(0);
    }

    static void refreshJoins() throws Exception {
        Map<String, Object> cache = new ConcurrentHashMap<>(Map.of("key", 1));
        var loop = Stuck.pool("event-loop", 1);
        var reloaded = new CompletableFuture<Object>();
        var inside = new CountDownLatch(1);
        CompletableFuture.runAsync(() -> cache.compute("key", (key, old) -> { inside.countDown(); return reloaded.join(); }), new ForkJoinPool(2));
        inside.await();
        loop.execute(() -> cache.put("key", 2));
        loop.execute(() -> reloaded.complete(3));
    }

    static void evictionLock() {
        Map<String, Object> cache = new ConcurrentHashMap<>();
        Lock eviction = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Fixture.start("cleanup", () -> { eviction.lock(); Stuck.meet(both); return cache.computeIfAbsent("key", key -> 1); });
        Fixture.start("caller", () -> cache.computeIfAbsent("key", key -> {
            both.countDown();
            while (both.getCount() > 0) Thread.onSpinWait();
            eviction.lock();
            return 2;
        }));
    }

    static void borrowLoop() {
        Pool pool = new Pool();
        for (int i = 0; i < 8; i++) pool.idle.add(i);
        var service = Executors.newCachedThreadPool();
        Fixture.start("monitor", () -> { for (;; Thread.sleep(1000)) kept.add(pool.idle.size()); });
        Stuck.fill(service, 10, () -> { for (;;) pool.getResource(); });
    }

    static class Node {
        Node prev = this;
        volatile boolean cancelled = true;
    }

    static final AtomicReference<Node> tail = new AtomicReference<>(new Node());

    static Object cleanQueue() {
        for (Node node = tail.get(); node.cancelled; node = node.prev) tail.compareAndSet(node, node.prev);
        return null;
    }

    static void livelock() throws Exception {
        Stuck.fill(Stuck.pool("acquirer", 2), 2, ReportedLately::cleanQueue);
        Fixture.ready();
    }

    static final Reported.Mutex exchange = new Reported.Mutex();

    static void neverResumed() throws Exception {
        exchange.lock();
        VirtualStuck.start("column", () -> { exchange.lock(); return batches.offer(1); });
        Fixture.start("reader", ReportedLately::nextBatch);
        Fixture.ready();
    }

    /** It relays a child's output to another child, which does not read. */
    static void relay() throws Exception {
        Process server = new ProcessBuilder("/usr/bin/yes").start(), console = new ProcessBuilder("/usr/bin/yes").start();
        Thread relay = Fixture.start("relay", () -> server.getInputStream().transferTo(console.getOutputStream()));
        Fixture.start("controller", () -> { server.waitFor(); relay.join(); return null; });
    }

    static void joinsMain() throws Exception {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }, "await-main"));
        System.out.println("READY");
        System.exit(0);
    }
}
