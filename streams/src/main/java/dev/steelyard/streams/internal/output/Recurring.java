package dev.steelyard.streams.internal.output;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.steelyard.streams.internal.rows.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * The text of numbers that tend to come again, as a covariance's do: it is symmetric, its axes are often alike, and it
 * settles. Finding a double's shortest digits costs more than a filter's step.
 */
final class Recurring {
    private static final int SLOT_BITS = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    // Threads may overwrite each other's entries, which are immutable, at no cost but a miss.
    private static final @Nullable Entry[] RECENT = new Entry[1 << SLOT_BITS];

    private record Entry(long bits, SerializedString text) {}

    private Recurring() {}

    /** As {@link Numbers#text}. */
    static SerializedString text(double value) {
        long bits = Double.doubleToRawLongBits(value);
        int slot = (int) ((bits * GOLDEN_RATIO) >>> (Long.SIZE - SLOT_BITS));
        Entry entry = RECENT[slot];
        if (entry == null || entry.bits != bits) {
            entry = new Entry(bits, new SerializedString(Numbers.text(value)));
            entry.text.asUnquotedUTF8(); // encoded now, before another thread can see it
            RECENT[slot] = entry;
        }
        return entry.text;
    }
}
