import jdk.jshell.*;

/** Drives jshell's engine, whose snippets run in a second process. */
public class Snippets {
    public static void main(String[] args) throws Exception {
        var started = new java.util.concurrent.Semaphore(0);
        var signal = new java.io.PrintStream(new java.io.OutputStream() { public void write(int b) { started.release(); } });
        try (var shell = JShell.builder().out(signal).build()) {
            Thread.ofPlatform().daemon().start(() -> {
                while (true) {
                    started.acquireUninterruptibly();
                    shell.stop();
                }
            });
            for (String snippet : new String[] {
                "class Box { int get() { return 1; } }", "Box box = new Box();",
                "class Box { int get() { return 2; } }", "box.get()", // redefined in place, so the box stays
                "class Box { int more; int get() { return 3; } }", "box == null",
                "for (long i = 0; ; i++) if (i == 3_000_000) { System.out.write(1); System.out.flush(); }",
                "{ System.out.write(1); System.out.flush(); Thread.sleep(1_000_000); }",
                "System.getProperty(\"java.home\").equals(\"" + System.getProperty("java.home") + "\")"}) {
                SnippetEvent event = shell.eval(snippet).getFirst();
                if (event.snippet() instanceof VarSnippet variable && !variable.name().equals("box")) System.out.println(event.value());
            }
        }
    }
}
