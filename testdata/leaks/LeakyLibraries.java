import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.group.*;
import io.netty.channel.local.LocalChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.HashedWheelTimer;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.File;
import java.net.*;
import java.nio.file.Files;
import java.sql.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.dbcp.dbcp2.BasicDataSource;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.session.SessionHandler;

/** Misuses a library in the way that each line of its input names, beside a larger cache that does not grow. */
public class LeakyLibraries {
    static final Map<Integer, byte[]> cache = new HashMap<>();
    static final Tomcat tomcat = new Tomcat();
    static final Server jetty = new Server();
    static final SessionHandler jettySessions = new SessionHandler();
    static final EventLoopGroup loops = new NioEventLoopGroup(1);
    static final HashedWheelTimer timer = new HashedWheelTimer();
    static final ChannelGroup channels = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    static final BasicDataSource source = new BasicDataSource();
    static final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);
    static Context shop;
    static ServerSocket deaf;
    static Channel channel;
    static Connection connection;

    /** Each deployment has a copy of this class, which leaves a handler with the JDK's logging. */
    public static class Plugin implements Runnable {
        static final byte[] TEMPLATES = new byte[100_000];

        @Override public void run() { Logger.getGlobal().addHandler(new Audit()); }

        static class Audit extends ConsoleHandler {}
    }

    public static void main(String[] args) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> { e.printStackTrace(); Runtime.getRuntime().halt(1); });
        for (int i = 0; i < 5000; i++) cache.put(i, new byte[4000]);
        start();
        Scanner input = new Scanner(System.in);
        for (System.out.println("READY"); input.hasNextLine(); System.out.println("READY")) leak(input.nextLine());
        Runtime.getRuntime().halt(0);
    }

    static void start() throws Exception {
        Logger.getLogger("").setLevel(Level.OFF);
        tomcat.setBaseDir(System.getProperty("user.dir"));
        shop = tomcat.addContext("", System.getProperty("user.dir"));
        tomcat.start();
        jetty.setHandler(jettySessions);
        jetty.start();
        deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        channel = new Bootstrap().group(loops).channel(NioSocketChannel.class).handler(new ChannelInboundHandlerAdapter())
            .option(ChannelOption.ALLOCATOR, new io.netty.buffer.UnpooledByteBufAllocator(false))
            .connect(deaf.getLocalSocketAddress()).sync().channel();
        source.setUrl("jdbc:h2:mem:shop");
        connection = source.getConnection();
        connection.createStatement().execute("create table audit(id int primary key, note varchar)");
    }

    static void leak(String way) throws Exception {
        switch (way) {
            case "tomcat-sessions":
                for (int i = 0; i < 5000; i++) shop.getManager().createSession(null).getSession().setAttribute("user", "user " + i);
                break;
            case "tomcat-redeploy":
                for (int i = 0; i < 8; i++) redeploy();
                break;
            case "jetty-sessions":
                for (int i = 0; i < 5000; i++) jettySessions.getSessionCache().add("id" + i, jettySessions.getSessionCache().newSession(null, "id" + i, 1, -1));
                break;
            case "netty-writes":
                for (int i = 0; i < 10_000; i++) channel.write(Unpooled.wrappedBuffer(new byte[100]));
                loops.submit(() -> {}).sync();
                break;
            case "netty-timeouts":
                for (int i = 0; i < 20_000; i++) timer.newTimeout(timeout -> {}, 1, TimeUnit.HOURS);
                Thread.sleep(300);
                break;
            case "netty-channels":
                for (int i = 0; i < 2000; i++) channels.add(new LocalChannel());
                break;
            case "dbcp-statements":
                for (int i = 0; i < 5000; i++) statements.add(connection.prepareStatement("select note from audit where id = ?"));
                break;
            case "h2-rows":
                try (PreparedStatement insert = connection.prepareStatement("insert into audit values(?, ?)")) {
                    for (int i = 0; i < 10_000; i++) { insert.setInt(1, i); insert.setString(2, "a note on request " + i); insert.execute(); }
                }
                break;
            case "cancelled-tasks":
                scheduler.schedule(() -> {}, 1, TimeUnit.HOURS);
                for (int i = 0; i < 20_000; i++) scheduler.schedule(() -> {}, 2, TimeUnit.HOURS).cancel(false);
                break;
            default:
                for (int i = 0; i < 20_000; i++) new File("upload-" + i).deleteOnExit();
        }
    }

    static final Deque<Statement> statements = new ArrayDeque<>();

    static void redeploy() throws Exception {
        File classes = new File("plugin/WEB-INF/classes");
        classes.mkdirs();
        for (String name : new String[] {"LeakyLibraries$Plugin.class", "LeakyLibraries$Plugin$Audit.class"}) {
            Files.write(new File(classes, name).toPath(), LeakyLibraries.class.getResourceAsStream(name).readAllBytes());
        }
        Context context = tomcat.addContext("/plugin", new File("plugin").getAbsolutePath());
        ((Runnable) context.getLoader().getClassLoader().loadClass("LeakyLibraries$Plugin").getConstructor().newInstance()).run();
        tomcat.getHost().removeChild(context);
    }
}
