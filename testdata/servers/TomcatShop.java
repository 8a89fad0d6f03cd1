import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.dbcp.dbcp2.BasicDataSource;

/** Tomcat with DBCP. The arguments are a way of Shop's, the number of clients, and the most threads. */
public class TomcatShop extends HttpServlet {
    @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().print(Shop.answer(request.getPathInfo().substring(1)));
    }

    public static void main(String[] args) throws Exception {
        BasicDataSource source = new BasicDataSource();
        source.setUrl(Shop.DATABASE);
        source.setMaxTotal(Shop.CONNECTIONS);
        Shop.open(source);
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxThreads", args[2]);
        Context context = tomcat.addContext("", System.getProperty("user.dir"));
        Tomcat.addServlet(context, "shop", new TomcatShop());
        context.addServletMappingDecoded("/*", "shop");
        tomcat.start();
        Shop.serve(tomcat.getConnector().getLocalPort(), args[0], Integer.parseInt(args[1]));
    }
}
