import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty with HikariCP. The arguments are a way of Shop's, the number of clients, and the most threads. */
public class JettyShop extends AbstractHandler {
    @Override public void handle(String path, Request base, HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().print(Shop.answer(path.substring(1)));
        base.setHandled(true);
    }

    public static void main(String[] args) throws Exception {
        HikariDataSource source = new HikariDataSource();
        source.setJdbcUrl(Shop.DATABASE);
        source.setMaximumPoolSize(Shop.CONNECTIONS);
        source.setConnectionTimeout(Integer.getInteger("timeout", 600_000));
        Shop.open(source);
        Server server = new Server(new QueuedThreadPool(Integer.parseInt(args[2])));
        ServerConnector connector = new ServerConnector(server, 1, 1);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        server.setHandler(new JettyShop());
        server.start();
        Shop.serve(connector.getLocalPort(), args[0], Integer.parseInt(args[1]));
    }
}
