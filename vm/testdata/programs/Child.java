import java.nio.file.Path;

/** Says which VM it is and where its home is, and has a child do the same. */
public class Child {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        System.out.println(System.getProperty("java.vm.vendor") + " " + home);
        if (args.length == 0) new ProcessBuilder(Path.of(home, "bin", "java").toString(), "-cp", System.getProperty("java.class.path"), "Child", "last").inheritIO().start().waitFor();
    }
}
