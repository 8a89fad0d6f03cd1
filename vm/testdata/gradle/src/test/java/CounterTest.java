import static org.junit.Assert.assertEquals;

import org.junit.*;

@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class CounterTest {
    @Test public void startsAtOne() {
        System.out.println("test on " + System.getProperty("java.vm.vendor"));
        assertEquals(1, new Counter().next());
    }

    @Test public void isMeantToFail() { assertEquals(2, new Counter().next()); }
}
