import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Holds values that are easy to misread. */
public class Odd {
    /** These two have fields with the names of their superclasses' private ones. */
    static final class Page extends ArrayList<String> { int size = 1; }
    static final class Cache extends LinkedHashMap<String, String> { Object head; }

    static final Page page = new Page();
    static final Map<String, String> cache = new Cache();
    static char surrogate = '\ud83d';
    static double high = Double.POSITIVE_INFINITY;
    static float low = Float.NEGATIVE_INFINITY;

    public static void main(String[] args) throws Exception {
        Collections.addAll(page, "a", "b", "c");
        cache.put("key", "value");
        System.getProperties().put(42, "under a key that is no string");
        Fixture.fact("properties", System.getProperties().stringPropertyNames().size());
        Fixture.fact("Odd.page[2]", page.get(2));
        Fixture.fact("Odd.cache[key]", cache.get("key"));
        Fixture.fact("Odd.surrogate", String.format("'\\u%04x'", (int) surrogate));
        Fixture.fact("Odd.high", high);
        Fixture.fact("Odd.low", low);
        Fixture.ready();
    }
}
