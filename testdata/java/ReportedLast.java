import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** More of Reported's kind, most of them while something starts or stops. */
public class ReportedLast {
    static final List<Object> kept = new CopyOnWriteArrayList<>();

    public static void main(String[] args) throws Exception {
        ReportedLast.class.getDeclaredMethod(args[0]).invoke(null);
        Thread.sleep(500);
        Fixture.ready();
    }

    static class DataSource {
        final Lock lock = new ReentrantLock();
        final Condition notEmpty = lock.newCondition();
        final Deque<Object> idle = new ArrayDeque<>();

        Object takeLast() throws InterruptedException {
            lock.lock();
            try {
                while (idle.isEmpty()) notEmpty.await();
                return idle.removeLast();
            } finally {
                lock.unlock();
            }
        }

        Object getConnection() throws InterruptedException { return takeLast(); }

        void recycle(Object connection) {
            lock.lock();
            idle.add(connection);
            notEmpty.signal();
            lock.unlock();
        }
    }

    static final DataSource source = new DataSource();

    static synchronized void nextSerial() throws InterruptedException { source.recycle(source.getConnection()); }

    /** Each transaction holds a connection, and needs a second one under a monitor. */
    static void secondConnection() {
        CyclicBarrier together = new CyclicBarrier(4);
        ExecutorService requests = Stuck.pool("exec", 20);
        for (int i = 0; i < 4; i++) source.recycle(new Object());
        for (int i = 0; i < 4; i++) requests.submit(() -> {
            Object transaction = source.getConnection();
            together.await();
            nextSerial();
            source.recycle(transaction);
            return null;
        });
    }

    static final Phaser begin = new Phaser(), end = new Phaser();

    /** A job misses its turn, so that its runner and its driver wait at different phasers. */
    static void phasersOutOfStep() {
        begin.bulkRegister(2);
        end.bulkRegister(2);
        Stuck.pool("runner", 3).submit(begin::arriveAndAwaitAdvance);
        Fixture.start("driver", end::arriveAndAwaitAdvance);
    }

    static class Subscriber {
        final Phaser arrived = new Phaser(1);

        int read() throws InterruptedException { return arrived.awaitAdvanceInterruptibly(arrived.getPhase()); }
    }

    /** The publisher of a download has gone quiet, and never says so. */
    static void quietPublisher() {
        Subscriber body = new Subscriber();
        kept.add(body);
        ExecutorService responses = Stuck.pool("async-response", 8);
        Fixture.start("import", () -> responses.submit(body::read).get());
    }

    static ServerSocket listen() throws Exception {
        ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        kept.add(listener);
        return listener;
    }

    static final Map<String, Integer> cache = new ConcurrentHashMap<>();

    /** A cache's loader waits for a server that has accepted it, and does not answer. */
    static void slowLoader() throws Exception {
        ServerSocket server = listen();
        Fixture.start("server", () -> { for (;;) kept.add(server.accept()); });
        ExecutorService requests = Stuck.pool("exec", 50);
        for (int i = 0; i < 12; i++) requests.submit(() -> cache.computeIfAbsent("rates", key -> {
            try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                return socket.getInputStream().read();
            } catch (java.io.IOException e) {
                throw new IllegalStateException(e);
            }
        }));
    }

    static void awaitPreconditions() throws InterruptedException {
        while (kept.isEmpty()) Thread.sleep(1000);
    }

    /** The hook waits for a start that waits for something that never comes. */
    static void stopWhileStarting() throws Exception {
        CountDownLatch finished = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(new FutureTask<>(() -> { finished.await(); return null; }), "shutdown"));
        Fixture.start("signal", () -> { Thread.sleep(300); System.out.println("READY"); System.exit(143); return null; });
        awaitPreconditions();
        finished.countDown();
    }

    static class Consumer {
        final BlockingQueue<Object> incoming = new LinkedBlockingQueue<>();
        volatile boolean closed;
        final Thread spool = Fixture.start("spool", () -> { while (!closed) kept.add(incoming.take()); return null; });

        void close() throws InterruptedException {
            closed = true;
            spool.join();
        }
    }

    /** Closing sets a flag, which the thread would see after its next message. */
    static void closeJoinsReceiver() throws Exception {
        Consumer consumer = new Consumer();
        Thread.sleep(200);
        Fixture.start("merger", () -> { consumer.close(); return null; });
    }

    static volatile boolean running = true;

    /** The server stops, and its poller sleeps until the next round. */
    static void longPollingInterval() throws Exception {
        Thread poller = Fixture.start("sync", () -> { while (running) Thread.sleep(Fixture.HOUR); return null; });
        Runtime.getRuntime().addShutdownHook(new Thread(new FutureTask<>(() -> { running = false; poller.join(); return null; }), "stop"));
        Thread.sleep(200);
        System.out.println("READY");
        System.exit(0);
    }

    /** The thread that reads configurations has died of a bad one, and the next sender waits. */
    static void listenerDied() throws Exception {
        ServerSocket listener = listen();
        Fixture.start("configuration", () -> {
            for (;;) try (Socket socket = listener.accept()) { kept.add(new int[socket.getInputStream().read()]); }
        });
        new Socket(listener.getInetAddress(), listener.getLocalPort()).close();
        Thread.sleep(200);
        kept.add(new ProcessBuilder("bash", "-c", "exec head -c 100000000 /dev/zero >/dev/tcp/127.0.0.1/" + listener.getLocalPort()).start());
    }

    static class RemoteLatch {
        final Map<Integer, CompletableFuture<Integer>> invocations = new ConcurrentHashMap<>();
        final AtomicInteger calls = new AtomicInteger();
        final Socket member;

        RemoteLatch(Socket member) { this.member = member; }

        CompletableFuture<Integer> invoke(int seconds) throws Exception {
            CompletableFuture<Integer> reply = new CompletableFuture<>();
            invocations.put(calls.incrementAndGet(), reply);
            member.getOutputStream().write(seconds);
            return reply;
        }

        boolean await(int seconds) throws Exception { return invoke(seconds).join() > 0; }
    }

    /** The timeout is kept by another machine, which has frozen. */
    static void frozenMember() throws Exception {
        ServerSocket member = listen();
        RemoteLatch latch = new RemoteLatch(new Socket(member.getInetAddress(), member.getLocalPort()));
        kept.add(member.accept());
        Fixture.start("io-in", () -> { for (;;) latch.invocations.remove(latch.member.getInputStream().read()).complete(1); });
        ExecutorService load = Stuck.pool("load", 2);
        for (int i = 0; i < 2; i++) load.submit(() -> { for (;;) latch.await(1); });
    }
}
