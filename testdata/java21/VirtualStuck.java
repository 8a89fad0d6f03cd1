import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads in a deadlock through join, and others behind one that reads a silent socket. */
public class VirtualStuck {
    static Thread start(String name, Callable<?> work) {
        return Thread.ofVirtual().name(name).start(new java.util.concurrent.FutureTask<>(work));
    }

    public static void main(String[] args) throws Exception {
        var held = new ReentrantLock();
        start("joiner", () -> {
            held.lock();
            start("joined", () -> { held.lock(); return null; }).join();
            return null;
        });
        var server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        Fixture.fact("port", server.getLocalPort());
        var connection = new ReentrantLock();
        Thread caller = start("caller", () -> {
            connection.lock();
            for (int i = 0; i < 3; i++) start("", () -> { connection.lock(); return null; });
            return new Socket(server.getInetAddress(), server.getLocalPort()).getInputStream().read();
        });
        Socket silent = server.accept();
        while (!held.hasQueuedThreads() || connection.getQueueLength() < 3 || caller.getState() != Thread.State.WAITING) Thread.sleep(10);
        Fixture.settle();
        Fixture.ready();
        silent.close();
    }
}
