import java.io.InputStream;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Is healthy, and waits for long in each of the ways that healthy programs do. */
public class Patient {
    static final List<Object> kept = new CopyOnWriteArrayList<>();
    static final CountDownLatch stopRequested = new CountDownLatch(1);
    static final CompletableFuture<Void> closed = new CompletableFuture<>();
    static final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>();
    static final Semaphore doorbell = new Semaphore(0);
    static final Lock lock = new ReentrantLock();
    static final Condition changed = lock.newCondition();
    static final Object monitor = new Object();

    static void fetchConfiguration(URL url) throws Exception {
        try (InputStream answer = url.openStream()) { answer.read(); }
    }

    static void runUntilStopped() throws Exception { stopRequested.await(); }

    static void serve() throws Exception { closed.get(); }

    static void nextRound() throws Exception {
        lock.lock();
        try { changed.await(); } finally { lock.unlock(); }
    }

    static void rest() throws Exception { synchronized (monitor) { monitor.wait(); } }

    /** Consumers may take turns under a lock: in a loop, as a periodic task, or as one that submits itself again. */
    static void takeInTurn() {
        synchronized (inbox) {
            try { kept.add(inbox.take()); } catch (InterruptedException e) { throw new IllegalStateException(e); }
        }
    }

    static void takeAndComeAgain(Executor pool) {
        takeInTurn();
        pool.execute(() -> takeAndComeAgain(pool));
    }

    static void follow(String way) {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(4);
        for (int i = 0; i < 3; i++) {
            switch (way) {
                case "periodic": pool.scheduleWithFixedDelay(Patient::takeInTurn, 0, 1, TimeUnit.HOURS); break;
                case "again": pool.execute(() -> takeAndComeAgain(pool)); break;
                default: pool.execute(() -> { for (;;) takeInTurn(); });
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ServerSocket hub = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        URL url = new URL("http://127.0.0.1:" + hub.getLocalPort() + "/changes");
        Fixture.start("hub", () -> { for (;;) kept.add(hub.accept()); });
        for (int i = 0; i < 3; i++) Fixture.start("client-" + i, () -> { for (;;) fetchConfiguration(url); });
        Executors.newSingleThreadExecutor().submit(() -> { for (;;) fetchConfiguration(url); });
        Fixture.start("service", () -> { runUntilStopped(); return null; });
        Fixture.start("server", () -> { serve(); return null; });
        Fixture.start("consumer", () -> { for (;;) inbox.take(); });
        follow(args[0]);
        Fixture.start("sweeper", () -> { for (;;) doorbell.acquire(); });
        Fixture.start("compactor", () -> { for (;;) nextRound(); });
        Fixture.start("flusher", () -> { for (;;) rest(); });
        Fixture.start("files", () -> FileSystems.getDefault().newWatchService().take());
        Process child = new ProcessBuilder("cat").start();
        Fixture.start("supervisor", child::waitFor);
        Fixture.start("gobbler", () -> child.getInputStream().read());
        Executors.newScheduledThreadPool(1).scheduleAtFixedRate(() -> kept.size(), 0, 200, TimeUnit.MILLISECONDS);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> { stopRequested.countDown(); closed.complete(null); }));
        Thread.sleep(6000);
        Fixture.ready();
    }
}
