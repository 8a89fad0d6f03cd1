import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;

/** Has VisualVM's library find the objects that retain most. */
public class Largest {
    public static void main(String[] args) throws Exception {
        System.out.println(HeapFactory.createHeap(new File(args[0])).getBiggestObjectsByRetainedSize(10).size());
    }
}
