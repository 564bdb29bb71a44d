package dev.steelyard.streams.internal.tracks;

import dev.steelyard.streams.internal.rows.Field;
import java.util.List;

/** Makes the memories of a job's keys, for one thread. */
interface Estimator {
    Memory start(String key);

    Memory restore(byte[] saved);

    /** The fields that hold readings. */
    List<Field> readingFields();
}
