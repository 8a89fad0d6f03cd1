import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Describes a heap dump with VisualVM's parser: ReadDump FILE CLASS. */
public class ReadDump {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        var instances = heap.getJavaClassByName(args[1]).getInstances();
        boolean reachable = instances.stream().allMatch(instance -> instance.getNearestGCRootPointer() != null);
        System.out.println(instances.size() + " instances, " + (reachable ? "all reachable" : "some dead"));
        for (GCRoot root : heap.getGCRoots()) {
            if (!(root instanceof ThreadObjectGCRoot thread)) continue;
            var name = (PrimitiveArrayInstance) ((Instance) root.getInstance().getValueOfField("name")).getValueOfField("value");
            var text = new StringBuilder();
            for (String unit : name.getValues()) text.append((char) Integer.parseInt(unit));
            for (var frame : thread.getStackTrace()) System.out.println("thread " + text + " in " + frame.getClassName() + "." + frame.getMethodName());
        }
    }
}
