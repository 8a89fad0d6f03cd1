import com.sun.tools.attach.VirtualMachine;

/** Attaches an agent to itself, and replaces a method that it is in. */
public class Patched {
    static String text() throws Exception {
        if (Agent.instrumentation != null) return "old text";
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        self.loadAgent(System.getProperty("agent"), "a=b");
        self.detach();
        Agent.redefine(Patched.class, Agent.withTexts(Agent.fileOf(Patched.class), text -> text.replace("old text", "new text")));
        System.out.println(text());
        System.out.println("READY");
        System.in.read();
        return "old text";
    }

    public static void main(String[] args) throws Exception {
        System.out.println(text());
    }
}
