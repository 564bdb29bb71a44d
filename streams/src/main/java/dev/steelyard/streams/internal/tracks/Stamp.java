package dev.steelyard.streams.internal.tracks;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.streams.internal.rows.Envelope;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka record that a track last accepted.
 *
 * @param source stands for its topic and partition
 */
public record Stamp(long timestamp, int source, long offset) {
    static final Stamp NONE = new Stamp(0, 0, -1);

    static Stamp of(@Nullable Envelope record) {
        return record == null ? NONE : new Stamp(record.timestamp(), record.source(), record.offset());
    }

    static Stamp read(ByteBuffer bytes) {
        return new Stamp(bytes.getLong(), bytes.getInt(), bytes.getLong());
    }

    void write(Bytes bytes) {
        bytes.putLong(timestamp).putInt(source).putLong(offset);
    }

    /** Whether a record is this one or came before it. The timestamp tells a topic that was made anew. */
    public boolean covers(Envelope record) {
        return record.source() == source && record.offset() <= offset && record.timestamp() <= timestamp;
    }
}
