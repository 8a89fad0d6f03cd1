import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/** Loads the pools of the library that its argument names, and prints that library's own count of threads, active, maximum and queued. */
public class Backlog {
    public static void main(String[] args) throws Exception {
        Backlog.class.getDeclaredMethod(args[0]).invoke(null);
        Fixture.ready();
    }

    static Object call(Object target, String method) throws Exception { return target.getClass().getMethod(method).invoke(target); }

    static Object make(String name, int size) throws Exception { return Class.forName(name).getConstructor(int.class).newInstance(size); }

    static void block(Executor pool, int tasks) {
        for (int i = 0; i < tasks; i++) {
            pool.execute(() -> {
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
        }
    }

    /** A server that has answered some requests, and so has threads in reserve, and a pool that is full. */
    static void jetty() throws Exception {
        Object server = Class.forName("org.eclipse.jetty.server.Server").getConstructor(InetSocketAddress.class)
            .newInstance(new InetSocketAddress("127.0.0.1", 0));
        call(server, "start");
        for (int i = 0; i < 12; i++) ((HttpURLConnection) new URL(call(server, "getURI").toString()).openConnection()).getResponseCode();
        Object full = make("org.eclipse.jetty.util.thread.QueuedThreadPool", 3);
        call(full, "start");
        block((Executor) full, 10);
        Fixture.settle();
        for (Object pool : new Object[] {call(server, "getThreadPool"), full}) {
            report(call(pool, "getThreads"), call(pool, "getBusyThreads"), call(pool, "getMaxThreads"), call(pool, "getQueueSize"));
        }
    }

    /** In each group one loop is idle, two are blocked, and one has not started. One queue outgrows its first array. */
    static void netty() throws Exception {
        for (String name : new String[] {"io.netty.channel.nio.NioEventLoopGroup", "io.netty.channel.DefaultEventLoopGroup"}) {
            List<Executor> loops = new ArrayList<>();
            for (Object loop : (Iterable<?>) make(name, 4)) loops.add((Executor) loop);
            loops.get(0).execute(() -> {});
            block(loops.get(1), 3);
            block(loops.get(2), 1500);
            Fixture.settle();
            int queued = 0;
            for (Executor loop : loops) queued += (int) call(loop, "pendingTasks");
            report(3, 2, loops.size(), queued);
        }
    }

    static void report(Object threads, Object active, Object maximum, Object queued) {
        Fixture.fact("pool", threads + " " + active + " " + maximum + " " + queued);
    }
}
