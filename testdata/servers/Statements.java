import com.sun.net.httpserver.HttpServer;
import java.net.*;
import java.nio.file.*;
import java.sql.*;
import java.util.concurrent.*;

/** The JDK's server, with one request stuck in a statement of each driver. The argument is MariaDB's server. */
public class Statements {
    public static int nap(int seconds) throws InterruptedException {
        Thread.sleep(seconds * 1000L);
        return 0;
    }

    static int freePort() throws Exception {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) { return socket.getLocalPort(); }
    }

    static Connection connect(String url) throws Exception {
        for (int tries = 0; ; Thread.sleep(100)) {
            try {
                return DriverManager.getConnection(url, "sa", "sa");
            } catch (SQLException e) {
                if (++tries == 1200) throw e;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        int maria = freePort(), postgres = freePort();
        String data = Files.createDirectory(Path.of("data")).toAbsolutePath().toString();
        // The shell ends the server when this program's end closes its input.
        new ProcessBuilder("/bin/sh", "-c", "\"$@\" 2>/dev/null & read line; kill -9 $!", "sh", args[0], "--no-defaults", "--datadir=" + data,
            "--socket=maria", "--port=" + maria, "--bind-address=127.0.0.1", "--skip-grant-tables", "--skip-innodb",
            "--default-storage-engine=MyISAM", "--user=" + System.getProperty("user.name")).start();
        System.setProperty("h2.bindAddress", "127.0.0.1");
        Connection h2 = connect("jdbc:h2:mem:shop;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE");
        h2.createStatement().execute("create alias nap for 'Statements.nap'");
        // H2 speaks PostgreSQL's protocol.
        org.h2.tools.Server.createPgServer("-pgPort", "" + postgres, "-key", "shop", "mem:shop").start();
        var statements = java.util.Map.of(
            "/h2", h2.prepareStatement("select nap(3600), ?"),
            "/postgres", connect("jdbc:postgresql://127.0.0.1:" + postgres + "/shop").prepareStatement("select nap(3601), cast(? as varchar)"),
            "/maria", connect("jdbc:mariadb://127.0.0.1:" + maria + "/").prepareStatement("select sleep(3602), ?"));
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 9);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", exchange -> {
            try {
                PreparedStatement statement = statements.get(exchange.getRequestURI().getPath());
                statement.setString(1, "hunter2");
                statement.executeQuery();
            } catch (SQLException e) {
                e.printStackTrace();
            }
        });
        server.start();
        for (String path : statements.keySet()) {
            Fixture.start("client", () -> URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path + "?token=s3cret").toURL().openStream());
        }
        Fixture.ready();
    }
}
