import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.ref.SoftReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;

/** Gets into the state that its argument names. Some of these only look like trouble. */
public class Ailing {
    static final List<Object> kept = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Ailing.class.getDeclaredMethod(args[0]).invoke(null);
        Fixture.ready();
    }

    static class Audit {
        final BlockingQueue<byte[]> records = new ArrayBlockingQueue<>(16);
    }

    static final Audit audit = new Audit();

    /** The child ends when its stdout closes, with this JVM. It never reads. */
    static void fullPipe() throws Exception {
        OutputStream shipper = new ProcessBuilder("/usr/bin/yes").start().getOutputStream();
        Fixture.start("audit-writer", () -> { for (;;) shipper.write(audit.records.take()); });
        Stuck.fill(Stuck.pool("orders", 3), 7, () -> { for (;;) audit.records.put(new byte[20_000]); });
        Fixture.settle();
    }

    static void convoy() {
        for (int i = 0; i < 9; i++) {
            Fixture.start("clerk-" + i, () -> {
                for (;;) {
                    synchronized (audit) { Thread.sleep(40); }
                    Thread.sleep(10);
                }
            });
        }
    }

    static class Handle {
        @Override protected void finalize() throws Exception { audit.records.take(); }
    }

    static void finalizer() throws Exception {
        for (int i = 0; i < 500; i++) new Handle();
        System.gc();
        Fixture.settle();
    }

    static void fill(boolean softly) {
        Runtime runtime = Runtime.getRuntime();
        for (long bytes = 0; bytes < runtime.maxMemory() * 0.9; bytes += 4096) {
            kept.add(softly ? new SoftReference<>(new byte[4080]) : new byte[4080]);
        }
    }

    static void fullHeap() { fill(false); }

    static void softCache() { fill(true); }

    /** Its limit is set from outside, once it has said so. */
    static void descriptors() throws Exception {
        Fixture.fact("thread", Thread.getAllStackTraces().size());
        System.out.println("UNLIMITED");
        System.in.read();
        try {
            for (int i = 0; i < 1000; i++) kept.add(new FileInputStream("/dev/zero"));
        } catch (IOException full) {
            kept.add(full);
        }
    }

    static void truncated() throws Exception {
        RandomAccessFile file = new RandomAccessFile("journal.log", "rw");
        ByteBuffer journal = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 18);
        file.setLength(4096);
        journal.get(new byte[1 << 18]);
    }

    static class Counter {
        final Semaphore permits = new Semaphore(0);
        final ReentrantLock lock = new ReentrantLock();
        final Condition opened = lock.newCondition();
        final StampedLock stock = new StampedLock();
    }

    static final Counter counter = new Counter();
    static final CountDownLatch latch = new CountDownLatch(3);
    static final CyclicBarrier barrier = new CyclicBarrier(5);
    static final Phaser phaser = new Phaser(4);
    static final Exchanger<Object> exchanger = new Exchanger<>();
    static final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>(), handOff = new SynchronousQueue<>();
    static final CompletableFuture<Object> price = new CompletableFuture<>();
    static final Object[] stripes = {new Object(), new Object()};

    /** One thread in each kind of wait, named after it. */
    static void everyWait() throws Exception {
        counter.stock.readLock();
        Fixture.start("permit", () -> { counter.permits.acquire(); return null; });
        Fixture.start("signal", () -> { counter.lock.lock(); counter.opened.await(); return null; });
        Fixture.start("write-lock", () -> counter.stock.writeLock());
        Fixture.start("latch", () -> { latch.await(); return null; });
        Fixture.start("parties", () -> barrier.await());
        Fixture.start("parties phaser", () -> phaser.arriveAndAwaitAdvance());
        Fixture.start("parties exchanger", () -> exchanger.exchange(1));
        Fixture.start("item", () -> inbox.poll(1, TimeUnit.HOURS));
        Fixture.start("room", () -> { handOff.put(1); return null; });
        Fixture.start("result", () -> price.get());
        Fixture.start("notify", () -> { synchronized (stripes[1]) { stripes[1].wait(); return null; } });
        ServerSocket idle = new ServerSocket(0, 1, InetAddress.getLoopbackAddress()), silent = new ServerSocket(0, 9, idle.getInetAddress());
        Fixture.fact("port", silent.getLocalPort());
        kept.add(silent);
        Fixture.start("accept", () -> idle.accept());
        Fixture.start("input", () -> new Socket(silent.getInetAddress(), silent.getLocalPort()).getInputStream().read());
        Fixture.start("output", () -> {
            for (Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort()); ; ) socket.getOutputStream().write(new byte[1 << 20]);
        });
        Process child = new ProcessBuilder("/bin/cat").start();
        Fixture.start("child", () -> child.waitFor());
        Fixture.settle();
    }

    /** Work that is slow, throttled or waiting for its time, and that all gets on. */
    static void slow() throws Exception {
        Stuck.fill(Stuck.pool("saturated", 2), 10_000, () -> { Thread.sleep(900); return null; });
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        Semaphore tokens = new Semaphore(0, true);
        timer.scheduleWithFixedDelay(tokens::release, 0, 300, TimeUnit.MILLISECONDS);
        timer.schedule(() -> 1, 1, TimeUnit.HOURS);
        Stuck.fill(Stuck.pool("throttled", 30), 10_000, () -> { tokens.acquire(); return null; });
        Fixture.start("producer", () -> { for (;;) audit.records.put(new byte[1]); });
        Fixture.start("slow consumer", () -> { for (;; Thread.sleep(1200)) audit.records.take(); });
        ExecutorService listeners = Stuck.pool("listener", 16);
        ServerSocket hub = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        kept.add(hub);
        Stuck.fill(listeners, 8, () -> inbox.take());
        Stuck.fill(listeners, 8, () -> new Socket(hub.getInetAddress(), hub.getLocalPort()).getInputStream().read());
        Fixture.start("keeper", () -> { new CountDownLatch(1).await(); return null; });
        Thread.sleep(3000);
    }
}
