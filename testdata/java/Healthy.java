import java.net.HttpURLConnection;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/** Runs a real server that has nothing wrong with it: an idle Tomcat or a busy H2. */
public class Healthy {
    public static void main(String[] args) throws Exception {
        Healthy.class.getDeclaredMethod(args[0]).invoke(null);
        Fixture.ready();
    }

    static Object call(Object target, String method) throws Exception { return target.getClass().getMethod(method).invoke(target); }

    static void tomcat() throws Exception {
        Object tomcat = Class.forName("org.apache.catalina.startup.Tomcat").getConstructor().newInstance();
        tomcat.getClass().getMethod("setPort", int.class).invoke(tomcat, 0);
        tomcat.getClass().getMethod("addContext", String.class, String.class).invoke(tomcat, "", System.getProperty("user.dir"));
        Object connector = call(tomcat, "getConnector");
        connector.getClass().getMethod("setProperty", String.class, String.class).invoke(connector, "address", "127.0.0.1");
        call(tomcat, "start");
        for (int i = 0; i < 12; i++) {
            ((HttpURLConnection) new URL("http://127.0.0.1:" + call(connector, "getLocalPort")).openConnection()).getResponseCode();
        }
        Fixture.settle();
    }

    static void h2() throws Exception {
        String url = "jdbc:h2:mem:shop;LOCK_TIMEOUT=600000";
        Statement setup = DriverManager.getConnection(url).createStatement();
        setup.execute("create table stock(id int primary key, kind int, amount int) as select x, mod(x, 17), 0 from system_range(0, 999)");
        CountDownLatch warm = new CountDownLatch(1000);
        for (int i = 0; i < 6; i++) {
            Fixture.start("client-" + i, () -> {
                Connection connection = DriverManager.getConnection(url);
                for (Statement statement = connection.createStatement(); ; warm.countDown()) {
                    int id = ThreadLocalRandom.current().nextInt(1000);
                    statement.execute("update stock set amount = amount + 1 where id = " + id);
                    try (ResultSet rows = statement.executeQuery("select kind, sum(amount) from stock where id < " + id + " group by kind order by 2")) {
                        while (rows.next()) rows.getLong(2);
                    }
                }
            });
        }
        warm.await();
    }
}
