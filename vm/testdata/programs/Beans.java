import com.sun.management.*;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** Does what metrics libraries do. On HotSpot it needs the serial collector, whose names jvm has. */
public class Beans {
    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static BlockingQueue<Notification> listen(Object bean) {
        var queue = new LinkedBlockingQueue<Notification>();
        ((NotificationEmitter) bean).addNotificationListener((notification, unused) -> queue.add(notification), null, null);
        return queue;
    }

    public static void main(String[] args) throws Exception {
        var collectors = new TreeMap<String, com.sun.management.GarbageCollectorMXBean>();
        for (var bean : ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class)) collectors.put(bean.getName(), bean);
        collectors.forEach((name, bean) -> show(name, bean.getMemoryPoolNames(), bean.getObjectName()));
        var pools = new TreeMap<String, MemoryPoolMXBean>();
        for (var pool : ManagementFactory.getMemoryPoolMXBeans()) if (!pool.getName().startsWith("Co")) pools.put(pool.getName(), pool);
        pools.forEach((name, pool) -> show(name, pool.getType(), pool.isUsageThresholdSupported(), pool.isCollectionUsageThresholdSupported(),
            pool.getCollectionUsage() == null, new TreeSet<>(List.of(pool.getMemoryManagerNames()))));

        var collections = listen(collectors.get("MarkSweepCompact"));
        var alarms = listen(ManagementFactory.getMemoryMXBean());
        MemoryPoolMXBean old = pools.get("Tenured Gen");
        old.setUsageThreshold(15 << 20);
        old.setCollectionUsageThreshold(15 << 20);
        var kept = new byte[20][1 << 20];
        System.gc();
        var done = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        show(done.getGcName(), done.getGcAction(), done.getGcCause(), done.getGcInfo().getId(), done.getGcInfo().getMemoryUsageAfterGc().get("Tenured Gen").getUsed() >> 22);
        show(new TreeSet<>(List.of(alarms.take().getType(), alarms.take().getType())), old.getUsageThresholdCount(), old.isCollectionUsageThresholdExceeded(), kept.length);
        kept = null;
        System.gc();
        // HotSpot clears the alarm on a thread of its own.
        while (old.isUsageThresholdExceeded()) Thread.sleep(1);
        show(old.getPeakUsage().getUsed() >> 22, old.isUsageThresholdExceeded(), collectors.get("MarkSweepCompact").getLastGcInfo().getId());
        old.resetPeakUsage();
        show(old.getPeakUsage().getUsed() < 15 << 20);

        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        threads.setThreadContentionMonitoringEnabled(true);
        var blocked = new Thread(() -> { synchronized (args) {} });
        synchronized (args) {
            blocked.start();
            while (threads.getThreadInfo(blocked.threadId()).getBlockedTime() < 5) Thread.sleep(1);
            show(threads.getThreadInfo(blocked.threadId()).getBlockedCount(), threads.getTotalThreadAllocatedBytes() > 20 << 20);
        }

        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        diagnostic.setVMOption("HeapDumpPath", "/somewhere");
        show(diagnostic.getVMOption("HeapDumpPath"), diagnostic.getVMOption("MaxHeapSize"), diagnostic.getVMOption("ObjectAlignmentInBytes"));
        Path dir = Files.createTempDirectory(Path.of(args[0]), "dumps");
        diagnostic.dumpHeap(dir + "/heap.hprof", true);
        try {
            diagnostic.dumpHeap(dir + "/heap.hprof", false);
        } catch (java.io.IOException e) {
            show(e);
        }
        var parked = Thread.ofVirtual().name("idler").start(java.util.concurrent.locks.LockSupport::park);
        while (parked.getState() != Thread.State.WAITING) Thread.yield();
        diagnostic.dumpThreads(dir + "/threads", HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        show(Files.readString(dir.resolve("threads")).matches("(?s).*\"idler\" virtual WAITING.*LockSupport.park.*"));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        String dump = (String) server.invoke(commands, "threadPrint", new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
        show(dump.contains("at Beans.main(Beans.java:"), server.invoke(commands, "vmVersion", null, null).toString().contains("JDK 25"));
        for (ObjectName name : server.queryNames(null, null)) {
            for (var attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    if (!name.getDomain().contains("jfr")) server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!attribute.getName().contains("Threshold") && !attribute.getName().equals("BootClassPath")) show(name, attribute.getName(), e);
                }
            }
        }
    }
}
