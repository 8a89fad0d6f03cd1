import static net.bytebuddy.matcher.ElementMatchers.*;

import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/** Byte Buddy attaches to its own JVM, and changes a method that another thread is calling in a hot loop. */
public class Advised {
    static class Prices { static int of(int item) { return item & 7; } }

    static class Surcharge {
        @Advice.OnMethodExit static void add(@Advice.Return(readOnly = false) int price) { price += 100; }
    }

    static volatile long calls;

    static long total() {
        long total = 0;
        for (int i = 0; i < 1_000_000; i++) total += Prices.of(i);
        return total;
    }

    public static void main(String[] args) throws Exception {
        var shopper = new Thread(() -> { while (Prices.of((int) calls++) < 100) continue; });
        shopper.start();
        System.out.println(total());
        var instrumentation = ByteBuddyAgent.install();
        var change = new AgentBuilder.Default().disableClassFormatChanges().with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
            .type(named("Advised$Prices"))
            .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(Surcharge.class).on(named("of"))))
            .installOn(instrumentation);
        shopper.join();
        System.out.println(total());
        change.reset(instrumentation, AgentBuilder.RedefinitionStrategy.RETRANSFORMATION);
        System.out.println(total());
    }
}
