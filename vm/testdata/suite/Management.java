import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;

public class Management {
    static Thread daemon(String name, Show.Action action) {
        return Thread.ofPlatform().name(name).daemon().start(() -> Show.effect(name, action));
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Object monitor = new Object();
        var lock = new ReentrantLock();
        var both = new CyclicBarrier(2);
        Show.value("no deadlock", threads::findDeadlockedThreads);
        daemon("left", () -> { synchronized (monitor) { both.await(); lock.lock(); } });
        daemon("right", () -> { lock.lock(); both.await(); synchronized (monitor) { lock.unlock(); } });
        while (threads.findDeadlockedThreads() == null) Thread.sleep(10);
        long[] ids = threads.findDeadlockedThreads();
        Arrays.sort(ids);
        for (ThreadInfo info : threads.getThreadInfo(ids, true, true)) {
            Show.value(info.getThreadName(), () -> new Object[] {info.getThreadState(), info.getLockOwnerName(), info.getLockInfo().getClassName(),
                info.getStackTrace()[0].getMethodName(), Arrays.stream(info.getLockedMonitors()).map(MonitorInfo::getLockedStackFrame).toList(), info.getLockedSynchronizers().length});
        }
        Show.value("monitors alone", threads::findMonitorDeadlockedThreads);
        Show.value("threads", () -> threads.getThreadCount() == threads.dumpAllThreads(false, false).length && threads.getPeakThreadCount() >= threads.getDaemonThreadCount());
        Show.value("shallow", () -> threads.getThreadInfo(ids[0]).getStackTrace().length + " " + threads.getThreadInfo(1L << 40));
        Show.value("cpu", () -> threads.getCurrentThreadCpuTime() > 0 && threads.getThreadUserTime(ids[0]) >= 0);

        long before = ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
        System.gc();
        Show.value("collections", () -> ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum() > before);
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Show.value("heap", () -> heap.getUsed() > 0 && heap.getMax() == Runtime.getRuntime().maxMemory());
        Show.value("pools", () -> ManagementFactory.getMemoryPoolMXBeans().stream().anyMatch(p -> p.getType() == MemoryType.HEAP && p.getUsage().getUsed() > 0));
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Show.value("runtime", () -> new Object[] {runtime.getPid() == ProcessHandle.current().pid(), runtime.getUptime() > 0, runtime.getSpecVersion(), runtime.getInputArguments().contains("-Xmx64m")});
        Show.value("classes", () -> ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400);
        Show.value("system", () -> ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() == Runtime.getRuntime().availableProcessors());
        Show.value("memory, in a container too", ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())::getTotalMemorySize);
        Show.value("server", () -> ManagementFactory.getPlatformMBeanServer().getAttribute(runtime.getObjectName(), "SpecVersion"));
    }
}
