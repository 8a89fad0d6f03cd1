import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's reader finds in a dump of the test program that its second argument names. */
public class ReadDump {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        for (JavaClass c : heap.getAllClasses()) {
            if (c.getName().startsWith(args[1])) System.out.println("count " + c.getName() + " " + c.getInstancesCount());
        }
        for (GCRoot root : heap.getGCRoots()) {
            if (root instanceof ThreadObjectGCRoot) {
                for (StackTraceElement e : ((ThreadObjectGCRoot) root).getStackTrace()) System.out.println("frame " + e);
            }
        }
        JavaClass main = heap.getJavaClassByName(args[1]);
        for (JavaClass c : new JavaClass[] {main, heap.getJavaClassByName("java.lang.String")}) {
            for (GCRoot root : heap.getGCRoots()) {
                if (root.getKind().equals(GCRoot.STICKY_CLASS) && root.getInstance().getInstanceId() == c.getJavaClassId()) System.out.println("sticky " + c.getName());
            }
        }
        if (args[1].equals("Redefined")) {
            PrimitiveArrayInstance array = (PrimitiveArrayInstance) main.getValueOfStaticField("array");
            System.out.println("array " + array.getLength() + " " + array.getValues().get(array.getLength() - 1));
            System.out.println("value " + ((Instance) main.getValueOfStaticField("subject")).getValueOfField("value"));
            return;
        }
        Instance order = heap.getJavaClassByName("Leak$Order").getInstances().get(0);
        for (FieldValue field : order.getFieldValues()) {
            if (!(field instanceof ObjectFieldValue)) System.out.println("field " + field.getField().getName() + "=" + (field.getField().getName().equals("grade") ? (int) field.getValue().charAt(0) : field.getValue()));
        }
        System.out.println("numbers " + ((PrimitiveArrayInstance) order.getValueOfField("numbers")).getValues());
        for (String name : new String[] {"cache", "chain", "humongous"}) {
            Instance held = (Instance) main.getValueOfStaticField(name);
            System.out.println("retained 0x" + String.format("%016x", held.getInstanceId()) + " " + held.getRetainedSize());
        }
    }
}
