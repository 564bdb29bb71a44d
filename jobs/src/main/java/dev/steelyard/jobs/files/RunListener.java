package dev.steelyard.jobs.files;

import dev.steelyard.jobs.tracks.AlertRecord;
import dev.steelyard.jobs.tracks.RowEstimate;

/** Is shown each estimate of a run, with its readings, and changes nothing of the output. */
public interface RunListener {
    /** Whether this key's next row should come with its explanations. */
    boolean wantsExplained(String key);

    void see(RowEstimate estimate);

    /** After the estimate of the row that raised or cleared it. */
    default void see(AlertRecord alert) {}
}
