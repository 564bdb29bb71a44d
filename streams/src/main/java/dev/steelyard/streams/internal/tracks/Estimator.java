package dev.steelyard.streams.internal.tracks;

import dev.steelyard.streams.internal.job.Input;
import dev.steelyard.streams.internal.rows.Field;
import java.nio.ByteBuffer;
import java.util.List;

/** Makes the memories of a job's keys, for one thread. */
interface Estimator {
    Memory start(String key);

    Memory read(ByteBuffer bytes);

    /** The fields that hold an input's readings. */
    List<Field> readingFields(Input input);

    /** About the most bytes that a saved memory takes. */
    int largestMemory();
}
