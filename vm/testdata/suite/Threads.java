import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Threads {
    static int counter;
    static volatile boolean stop;
    static volatile int x, y;

    static void inParallel(int count, Show.Action action) throws Exception {
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < count; i++) threads.add(start(action));
        for (Thread t : threads) t.join();
    }

    static Thread start(Show.Action action) {
        return Thread.ofPlatform().start(() -> {
            try { action.run(); } catch (Throwable e) { System.out.println(e + " " + Thread.currentThread().isInterrupted()); }
        });
    }

    static void interruptIn(Thread.State state, Show.Action action) throws Exception {
        Thread t = start(action);
        while (t.getState() != state) Thread.yield();
        t.interrupt();
        t.join();
        System.out.println(t.getState() + " " + t.isAlive());
    }

    /** Counts the rounds in which neither thread saw the other's store. */
    static int reorderedStores() throws Exception {
        int[] seen = new int[2];
        int[] reordered = {0};
        var barrier = new CyclicBarrier(2, () -> { if (seen[0] + seen[1] == 0 && x + y == 2) reordered[0]++; x = y = 0; });
        Thread other = start(() -> { for (int i = 0; i < 2000; i++) { x = 1; seen[0] = y; barrier.await(); } });
        for (int i = 0; i < 2000; i++) { y = 1; seen[1] = x; barrier.await(); }
        other.join();
        return reordered[0];
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        var explicit = new ReentrantLock();
        var atomic = new AtomicLong();
        var map = new ConcurrentHashMap<Integer, Integer>();
        inParallel(4, () -> { for (int i = 0; i < 20_000; i++) synchronized (lock) { synchronized (lock) { counter++; } } });
        inParallel(4, () -> { for (int i = 0; i < 20_000; i++) { explicit.lock(); counter++; explicit.unlock(); atomic.addAndGet(3); } });
        inParallel(4, () -> { for (int i = 0; i < 2000; i++) map.merge(i % 200, 1, Integer::sum); });
        Show.value("counts", () -> counter + " " + atomic + " " + new HashSet<>(map.values()));

        var turn = new AtomicInteger();
        var ids = new AtomicInteger();
        inParallel(3, () -> {
            for (int id = ids.getAndIncrement(), i = 0; i < 300; i++) {
                synchronized (lock) { while (turn.get() % 3 != id) lock.wait(); turn.incrementAndGet(); lock.notifyAll(); }
            }
        });
        Show.value("turns", () -> turn);
        Show.effect("wait without the lock", lock::wait);
        Show.effect("notify without the lock", lock::notify);
        Show.effect("timed wait", () -> { synchronized (lock) { lock.wait(5); } });

        interruptIn(Thread.State.TIMED_WAITING, () -> Thread.sleep(100_000));
        interruptIn(Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        interruptIn(Thread.State.WAITING, () -> new LinkedBlockingQueue<>().take());
        Thread longest = start(() -> LockSupport.parkNanos(Long.MAX_VALUE));
        while (longest.getState() == Thread.State.RUNNABLE || longest.getStackTrace().length == 0 || !longest.getStackTrace()[0].getMethodName().equals("park")) Thread.yield();
        Show.value("the longest timeout", longest::getState);
        longest.interrupt();
        interruptIn(Thread.State.RUNNABLE, () -> java.nio.channels.Pipe.open().source().read(java.nio.ByteBuffer.allocate(1)));
        synchronized (lock) {
            Thread blocked = start(() -> { synchronized (lock) { counter++; } });
            while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
            Show.value("stack of another", () -> blocked.getStackTrace()[0].getLineNumber());
        }

        Thread spinner = start(() -> { while (!stop) {} });
        System.gc();
        stop = true;
        spinner.join();
        Show.value("reordered", Threads::reorderedStores);
        Show.value("parallel stream", () -> java.util.stream.LongStream.range(0, 100_000).parallel().map(i -> i * i).sum());
        Show.value("future", () -> CompletableFuture.supplyAsync(() -> 1 / (counter - counter)).get());
        Show.value("system threads", () -> Thread.getAllStackTraces().keySet().stream().map(Thread::getName)
            .filter(name -> name.matches("main|Finalizer|Reference.*|Signal.*|.*Compiler.*|Training.*|Service.*")).sorted().toList());

        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread.ofPlatform().daemon().start(() -> { while (true) LockSupport.park(); });
        start(() -> { main.join(); System.out.println("outlives main"); });
    }
}
