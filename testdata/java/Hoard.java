import java.util.HashMap;
import java.util.Map;

/** Holds about as many objects as its argument says, as a cache does: a node, a key, its characters, a value and its array.
    A second argument is a number of threads to start. */
public class Hoard {
    static final int INTS = Integer.getInteger("ints", 2);

    static final class Value {
        final long id;
        final int[] payload = new int[INTS];
        Value previous;

        Value(long id) { this.id = id; }
    }

    static final Map<String, Value> cache = new HashMap<>();

    public static void main(String[] args) throws Exception {
        Value last = null;
        for (long i = 0, entries = Long.parseLong(args[0]) / 5; i < entries; i++) {
            Value value = new Value(i);
            if (i % 8 != 0) value.previous = last;
            cache.put("key " + i, last = value);
        }
        last = null;
        System.gc();
        if (Boolean.getBoolean("metronome")) Metronome.beat();
        if (args.length > 1) Crowd.main(new String[] {args[1]});
        else Fixture.ready();
    }
}
