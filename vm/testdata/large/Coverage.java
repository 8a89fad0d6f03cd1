import java.io.File;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;
import org.jacoco.report.xml.XMLFormatter;

/** Prints JaCoCo's XML report: Coverage EXEC-FILE CLASS-FILE. */
public class Coverage {
    public static void main(String[] args) throws Exception {
        var run = new ExecFileLoader();
        run.load(new File(args[0]));
        var coverage = new CoverageBuilder();
        new Analyzer(run.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));
        var report = new XMLFormatter().createVisitor(System.out);
        report.visitInfo(java.util.List.of(), run.getExecutionDataStore().getContents());
        report.visitBundle(coverage.getBundle("grades"), null);
        report.visitEnd();
    }
}
