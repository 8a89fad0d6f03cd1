import java.lang.management.*;
import java.util.Map;
import javax.management.remote.*;

/** Reads a JVM through remote JMX on loopback: JmxClient PORT [USER PASSWORD]. */
public class JmxClient {
    public static void main(String[] args) throws Exception {
        var url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + args[0] + "/jmxrmi");
        try (var connector = JMXConnectorFactory.connect(url, args.length == 1 ? null : Map.of(JMXConnector.CREDENTIALS, new String[] {args[1], args[2]}))) {
            var server = connector.getMBeanServerConnection();
            System.out.println(ManagementFactory.getPlatformMXBean(server, RuntimeMXBean.class).getVmVendor());
            System.out.println(ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class).getHeapMemoryUsage().getMax() >> 20);
            System.out.println(new java.util.TreeSet<>(java.util.List.of(server.getDomains())));
        } catch (SecurityException e) {
            System.out.println("refused");
        }
    }
}
