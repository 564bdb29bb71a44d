package dev.steelyard.streams.internal.tracks;

import dev.steelyard.streams.internal.rows.Row;

/** What became of one row. */
public sealed interface Verdict permits Estimate, Verdict.Rejection, Verdict.Skipped {
    /** The word for it in the output and the summary. */
    String status();

    /** A row that changed no belief. Its status is invalid, late or repeat. */
    record Rejection(Row row, String status, String cause) implements Verdict {
        /** Its origin and cause, for people. */
        @Override
        public String toString() {
            return row.origin() + ": " + status + ": " + cause;
        }
    }

    /** A row that {@code where} passed over. */
    record Skipped() implements Verdict {
        @Override
        public String status() {
            return "skipped";
        }
    }
}
