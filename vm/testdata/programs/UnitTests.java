import static org.junit.Assert.*;

import java.util.List;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.*;

@RunWith(Parameterized.class)
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class UnitTests {
    @Parameterized.Parameters(name = "{0}") public static List<Integer> divisors() { return List.of(1, 5); }
    @Parameterized.Parameter public int divisor;

    @Test public void divides() { assertEquals(0, 10 % divisor); }
    @Test public void failsForFive() { assertArrayEquals(new int[] {1}, new int[] {divisor}); }
    @Test(expected = ArithmeticException.class) public void throwsAsExpected() { assertEquals(0, 1 / (divisor - divisor)); }
    @Test(timeout = 60_000) public void runsOnAnotherThread() { assertNotEquals("main", Thread.currentThread().getName()); }
    @Test @Ignore public void ignored() { fail(); }
}
