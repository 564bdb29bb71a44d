package dev.steelyard.streams.internal.rows;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a Kafka record has besides its value. The timestamp is in milliseconds. */
public record Envelope(@Nullable String key, String topic, int partition, long offset, long timestamp) {
    public static final String TIMESTAMP = "$timestamp";

    /** Puts its own parts into the fields of a row that name them. */
    void fill(Row row, List<Field> fields) {
        row.envelope = this;
        for (Field field : fields) {
            switch (field.name()) {
                case "$key" -> row.cells[field.slot()] = key;
                case "$topic" -> row.cells[field.slot()] = topic;
                case TIMESTAMP -> row.cells[field.slot()] = Long.toString(timestamp);
                default -> {}
            }
        }
    }
}
