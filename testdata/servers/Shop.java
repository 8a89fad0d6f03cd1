import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;

/** What the real servers serve. Each is given a way to answer, and the clients of this class call it over loopback. */
final class Shop {
    static final String DATABASE = "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1";
    static final int CONNECTIONS = 4;
    static final Object prices = new Object();
    static final ExecutorService reports = Executors.newFixedThreadPool(2);
    static ServerSocket silent;
    static DataSource pool;

    static String answer(String way) throws IOException {
        try {
            return switch (way) {
                case "healthy" -> {
                    try (Connection connection = pool.getConnection()) {
                        yield query(connection);
                    }
                }
                case "later" -> answer(System.in.available() > 0 ? "leak" : "healthy");
                case "leak" -> query(pool.getConnection());
                case "nested" -> nested();
                case "backend" -> backend();
                case "locked" -> {
                    synchronized (prices) {
                        yield backend();
                    }
                }
                case "report" -> reports.submit(Shop::backend).get();
                case "forgotten" -> new CompletableFuture<String>().get();
                default -> throw new IllegalArgumentException(way);
            };
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    static String query(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement(); ResultSet rows = statement.executeQuery("select sum(x) from system_range(1, 300)")) {
            rows.next();
            return rows.getString(1);
        }
    }

    static final CountDownLatch allTaken = new CountDownLatch(CONNECTIONS);

    /** Each request needs a second connection while it holds one. */
    static String nested() throws Exception {
        try (Connection outer = pool.getConnection()) {
            allTaken.countDown();
            allTaken.await();
            try (Connection inner = pool.getConnection()) {
                return query(outer) + query(inner);
            }
        }
    }

    /** Holds a connection, if there is a pool, while it calls a service that never answers. */
    static String backend() throws Exception {
        try (Connection held = pool == null ? null : pool.getConnection(); Socket service = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            return String.valueOf(service.getInputStream().read());
        }
    }

    /** Sends requests from some threads, until the program ends. A wedged server answers none but the first few. */
    static void serve(int port, String way, int clients) throws Exception {
        Fixture.fact("backend", silent.getLocalPort());
        CountDownLatch warm = new CountDownLatch(way.equals("healthy") || way.equals("later") ? 200 : 0);
        for (int i = 0; i < clients; i++) {
            Fixture.start("client-" + i, () -> {
                for (;; warm.countDown()) {
                    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                        socket.setSoLinger(true, 0);
                        socket.getOutputStream().write(("GET /" + way + " HTTP/1.0\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
                        String response = new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
                        if (way.equals("healthy") && !response.endsWith("45150")) Runtime.getRuntime().halt(1);
                    }
                    Thread.sleep(Integer.getInteger("think", 20));
                }
            });
        }
        warm.await();
        if (way.equals("later")) {
            // A line on stdin starts the leak, and so must stay unread.
            System.out.println("READY");
            new CountDownLatch(1).await();
        }
        if (!way.equals("healthy")) Fixture.settle();
        Fixture.ready();
    }

    static void open(DataSource source) throws Exception {
        silent = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        if ((pool = source) != null) answer("healthy");
    }
}
