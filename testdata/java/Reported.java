import java.io.InputStream;
import java.io.RandomAccessFile;
import java.security.SecureRandom;
import java.security.Security;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Hangs in the way that its argument names. Each is a kind that people have reported of real programs. */
public class Reported {
    public static void main(String[] args) throws Exception {
        Reported.class.getDeclaredMethod(args[0]).invoke(null);
        Fixture.settle();
        Fixture.ready();
    }

    static final String CHATTY = "head -c 300000 /dev/zero >&2; echo done";

    static void chattyChild() throws Exception {
        Process child = new ProcessBuilder("/bin/sh", "-c", CHATTY).start();
        Fixture.start("build", () -> child.waitFor(Long.MAX_VALUE, TimeUnit.MILLISECONDS));
    }

    static void wrongStream() throws Exception {
        InputStream output = new ProcessBuilder("/bin/sh", "-c", CHATTY).start().getInputStream();
        Fixture.start("build", () -> output.read());
    }

    static final Map<String, Object> cache = new ConcurrentHashMap<>();

    static void loaderPutsBack() {
        ExecutorService database = Stuck.pool("database", 2);
        Fixture.start("reader", () -> cache.computeIfAbsent("key", key -> {
            CompletableFuture<Object> row = new CompletableFuture<>();
            database.execute(() -> row.complete(cache.put(key, "row")));
            return row.join();
        }));
    }

    /** Later releases than 8 throw instead. */
    static void recursiveCompute() throws Exception {
        Fixture.start("loader", () -> cache.computeIfAbsent("AaAa", key -> cache.putIfAbsent("BBBB", key)));
        Fixture.ready();
    }

    static final Map<String, CompletableFuture<String>> loading = new ConcurrentHashMap<>();

    static String load(String key) {
        CompletableFuture<String> mine = new CompletableFuture<>(), theirs = loading.putIfAbsent(key, mine);
        if (theirs != null) return theirs.join();
        mine.complete(key.substring(99));
        return mine.join();
    }

    static void failedLoader() throws Exception {
        ExecutorService web = Stuck.pool("web", 8);
        Stuck.fill(web, 5, () -> load("key"));
    }

    static class Datasets {
        final Semaphore mutex = new Semaphore(1);

        Object prepare(String name) throws Exception {
            mutex.acquire();
            Object prepared = Integer.parseInt(name);
            mutex.release();
            return prepared;
        }
    }

    static void lostPermit() {
        Datasets datasets = new Datasets();
        Stuck.fill(Stuck.pool("experiment", 10), 4, () -> datasets.prepare("no number"));
    }

    static class Slots {
        final Semaphore filled = new Semaphore(0);

        synchronized Object get() throws Exception { filled.acquire(); return null; }

        synchronized Object give() { filled.release(); return null; }
    }

    static void nestedMonitor() throws Exception {
        Slots slots = new Slots();
        Fixture.start("consumer", slots::get);
        while (!slots.filled.hasQueuedThreads()) Thread.sleep(1);
        Fixture.start("producer", slots::give);
    }

    static void deadConsumer() {
        BlockingQueue<Integer> sized = new ArrayBlockingQueue<>(5);
        Thread producer = Fixture.start("producer", () -> { for (;;) sized.put(1); });
        Fixture.start("consumer", sized::take);
        Fixture.start("script", () -> { producer.join(); return null; });
    }

    /** It is taken, and records no owner, as a ReentrantLock can be left by a stack overflow. */
    static class Mutex extends AbstractQueuedSynchronizer {
        @Override protected boolean tryAcquire(int n) { return compareAndSetState(0, 1); }

        void lock() { acquire(1); }
    }

    static final Mutex jobs = new Mutex();

    static void ownerlessLock() {
        jobs.lock();
        for (int i = 0; i < 3; i++) Fixture.start("server-" + i, () -> { jobs.lock(); return null; });
    }

    static class Ring {
        final AtomicLong claimed = new AtomicLong(), consumed = new AtomicLong();

        long next() {
            long slot = claimed.incrementAndGet();
            while (slot - consumed.get() > 16) LockSupport.parkNanos(1);
            return slot;
        }

        void publishEvent() { next(); }
    }

    static void ringBuffer() throws Exception {
        Ring ring = new Ring();
        for (int i = 0; i < 4; i++) Fixture.start("request-" + i, () -> { for (;;) ring.publishEvent(); });
        Fixture.ready();
    }

    static volatile int inFlight = 10;

    static void timerBackPressure() throws Exception {
        Timer timer = new Timer("heartbeat");
        for (int i = 0; i < 3; i++) {
            timer.scheduleAtFixedRate(new TimerTask() {
                @Override public void run() { while (inFlight >= 10) LockSupport.parkNanos(5_000_000); }
            }, 10, 100);
        }
        Fixture.ready();
    }

    static class Settings {
        Object value;

        synchronized Object value(ExecutorService dispatcher) throws Exception {
            Thread.sleep(100);
            CountDownLatch done = new CountDownLatch(1);
            dispatcher.execute(() -> { value = 1; done.countDown(); });
            done.await();
            return value;
        }
    }

    static void lazyValue() {
        ExecutorService dispatcher = new ForkJoinPool(3);
        Settings settings = new Settings();
        Stuck.fill(dispatcher, 6, () -> settings.value(dispatcher));
    }

    static void pendingTimer() {
        ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
        timers.schedule(() -> 1, 1, TimeUnit.HOURS);
        timers.shutdown();
        Fixture.start("closer", () -> timers.awaitTermination(1, TimeUnit.HOURS));
    }

    static void closeFromCallback() {
        ExecutorService channel = Stuck.pool("channel", 2);
        channel.submit(() -> { channel.shutdown(); return channel.awaitTermination(1, TimeUnit.DAYS); });
    }

    static void mixedLocks() {
        Lock segment = new ReentrantLock();
        Object entry = new Object();
        CountDownLatch both = new CountDownLatch(2);
        Fixture.start("first", () -> { segment.lock(); Stuck.meet(both); synchronized (entry) { return null; } });
        Fixture.start("second", () -> { synchronized (entry) { Stuck.meet(both); segment.lock(); return null; } });
    }

    static void futureUnderLock() {
        Lock segment = new ReentrantLock();
        CompletableFuture<String> loaded = new CompletableFuture<>();
        CompletableFuture<String> stored = loaded.handle((value, error) -> { segment.lock(); return value; });
        CountDownLatch locked = new CountDownLatch(1);
        Fixture.start("invalidator", () -> { segment.lock(); locked.countDown(); return stored.get(); });
        Fixture.start("loader", () -> { locked.await(); return loaded.complete("value"); });
    }

    static void fullOfItsOwnTasks() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(2, 2, 1, TimeUnit.HOURS, new ArrayBlockingQueue<>(4), (task, full) -> {
            try {
                full.getQueue().put(task);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        Stuck.fill(pool, 2, () -> { Stuck.fill(pool, 20, () -> 1); return null; });
    }

    static class Pages {
        final Lock lock = new ReentrantLock();
        final Condition notFull = lock.newCondition(), notEmpty = lock.newCondition();
        final Queue<Object> events = new ArrayDeque<>();

        void write(Object event) throws Exception {
            lock.lock();
            while (events.size() >= 4) notFull.await();
            events.add(event);
            notEmpty.signal();
            lock.unlock();
        }

        /** It forgets to signal notFull. */
        Object readBatch() throws Exception {
            lock.lock();
            while (events.isEmpty()) notEmpty.await();
            Object event = events.remove();
            lock.unlock();
            return event;
        }
    }

    static void lostSignal() {
        Pages pages = new Pages();
        for (int i = 0; i < 2; i++) Fixture.start("input-" + i, () -> { for (;;) pages.write("event"); });
        Fixture.start("worker", () -> { for (;;) pages.readBatch(); });
    }

    static void workerDied() {
        CountDownLatch finished = new CountDownLatch(3);
        ExecutorService indexers = Stuck.pool("indexer", 3);
        for (String batch : new String[] {"1", "2", "x"}) indexers.submit(() -> { Integer.parseInt(batch); finished.countDown(); });
        Fixture.start("benchmark", () -> { finished.await(); return null; });
    }

    /** Runs in a second JVM, which ends with this one. */
    static void holdFileLock() throws Exception { cache.put("lock", new RandomAccessFile("cache.lock", "rw").getChannel().lock()); }

    static void fileLock() throws Exception {
        String java = System.getProperty("java.home") + "/bin/java";
        Process other = new ProcessBuilder(java, "-Xint", "-Xmx16m", "-cp", System.getProperty("java.class.path"), "Reported", "holdFileLock").start();
        other.getInputStream().read();
        cache.put("other", other);
        Fixture.start("launcher", () -> new RandomAccessFile("cache.lock", "rw").getChannel().lock());
    }

    /** A pipe that stays empty stands for a /dev/random without entropy. */
    static void entropy() throws Exception {
        new ProcessBuilder("/usr/bin/mkfifo", "random").start().waitFor();
        cache.put("writer", new RandomAccessFile("random", "rw"));
        Security.setProperty("securerandom.source", "file:random");
        Fixture.start("handshake", () -> SecureRandom.getInstance("SHA1PRNG").generateSeed(20));
    }

    static class Session {
        final Lock lock = new ReentrantLock();
        final Condition complete = lock.newCondition();

        void block() throws Exception {
            lock.lock();
            complete.await();
        }

        Object sendString(String text) throws Exception { block(); return null; }
    }

    static final Session session = new Session();

    static void lostCallback() { Fixture.start("updates", () -> session.sendString("tick")); }

    static class Writer {
        final Queue<String> frames = new ArrayDeque<>();

        synchronized void queueFrame(String frame) throws Exception {
            while (frames.size() >= 3) wait();
            frames.add(frame);
        }

        synchronized void sendFrames() { frames.clear(); notifyAll(); }

        Object onConnected() throws Exception {
            for (int i = 0; i < 9; i++) queueFrame("offline");
            return null;
        }
    }

    static final Writer writer = new Writer();

    static void writerQueuesItself() {
        Fixture.start("WritingThread", () -> { for (writer.onConnected(); ; ) writer.sendFrames(); });
    }

    static void callbackUnderLock() throws Exception {
        Object connected = new Object();
        Thread reader = Fixture.start("ReadingThread", () -> { synchronized (connected) { return writer.onConnected(); } });
        while (reader.getState() != Thread.State.WAITING) Thread.sleep(1);
        Fixture.start("WritingThread", () -> { synchronized (connected) {} for (;;) writer.sendFrames(); });
    }

    static final CountDownLatch metadata = new CountDownLatch(1);

    static void commonPool() throws Exception {
        for (int i = 0; i < 3; i++) {
            Fixture.start("planner-" + i, () -> {
                Thread planner = Thread.currentThread();
                IntStream.range(0, 16).parallel().forEach(n -> {
                    try {
                        if (Thread.currentThread() == planner) Thread.sleep(5);
                        else metadata.await();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                });
                return null;
            });
            Thread.sleep(150);
        }
    }

    static final BlockingQueue<Integer> step = new ArrayBlockingQueue<>(2);

    static void pipeline() throws Exception {
        ForkJoinPool shared = new ForkJoinPool(2);
        Object gate = new Object();
        Stuck.fill(shared, 2, () -> { synchronized (gate) { for (;;) step.put(1); } });
        Fixture.settle();
        Fixture.start("downstream", () -> { for (;;) CompletableFuture.supplyAsync(step::poll, shared).get(); });
    }

    static final CyclicBarrier flush = new CyclicBarrier(3);

    static void partyDied() {
        for (String row : new String[] {"1", "x"}) Fixture.start("database-" + row, () -> Integer.parseInt(row) + flush.await());
        Fixture.start("tester", () -> flush.await());
    }

    static void barrierReset() throws Exception {
        CyclicBarrier round = new CyclicBarrier(4);
        Thread[] late = new Thread[3];
        round.reset();
        for (int i = 0; i < late.length; i++) late[i] = Fixture.start("checker-" + i, () -> round.await());
        Fixture.start("suite", () -> { for (Thread checker : late) checker.join(); return null; });
    }

    static void smallHost() {
        ExecutorService jobs = Stuck.pool("lifecycle", 1);
        Fixture.start("starter", () -> CompletableFuture.runAsync(() -> CompletableFuture.allOf(CompletableFuture.runAsync(() -> {}, jobs)).join(), jobs).get());
    }

    static class Subscriber extends CountDownLatch {
        Subscriber() { super(1); }

        Object blockingGet() throws Exception { await(); return null; }
    }

    static void droppedUpload() {
        ExecutorService uploads = Stuck.pool("upload", 4);
        Fixture.start("batch", () -> uploads.submit(() -> {
            Subscriber done = new Subscriber();
            cache.put("request", done);
            return done.blockingGet();
        }).get());
    }

    static final BlockingQueue<Object> sessions = new ArrayBlockingQueue<>(3);

    /** Each request has a session, and takes a second under a monitor. No method is named for borrowing. */
    static void plainQueueAsPool() {
        CyclicBarrier together = new CyclicBarrier(3);
        ExecutorService requests = Stuck.pool("request", 10);
        for (int i = 0; i < 3; i++) {
            sessions.add(new Object());
            requests.submit(() -> {
                Object first = sessions.take();
                together.await();
                synchronized (Reported.class) { sessions.add(sessions.take()); }
                return sessions.add(first);
            });
        }
    }

    static void exitOnEventLoop() {
        ExecutorService loop = Stuck.pool("loop", 1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> CompletableFuture.runAsync(() -> {}, loop).join()));
        loop.execute(() -> System.exit(0));
    }
}
