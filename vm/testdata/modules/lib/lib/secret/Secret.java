package lib.secret;

public class Secret implements java.util.function.Supplier<String> {
    public String get() { return "provided"; }
}
