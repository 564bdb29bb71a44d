package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.format.Bytes;
import dev.steelyard.jobs.input.RecordOrigin;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The last Kafka record that changed a track, of those from one topic and partition.
 *
 * @param timestamp the latest of all those records
 * @param source stands for the topic and partition
 * @param part how many readings came before it from the same offset, in a topology that makes several of one record
 */
public record SourceOffset(long timestamp, int source, long offset, int part) {
    static final int BYTES = 24;

    /** Those of a track that was stored in this version. Version 1 has one, which stands for its whole record. */
    static List<SourceOffset> read(ByteBuffer bytes, int version) {
        if (version == 1) {
            return List.of(new SourceOffset(bytes.getLong(), bytes.getInt(), bytes.getLong(), Integer.MAX_VALUE));
        }
        SourceOffset[] stamps = new SourceOffset[bytes.getInt()];
        for (int i = 0; i < stamps.length; i++) {
            stamps[i] = new SourceOffset(bytes.getLong(), bytes.getInt(), bytes.getLong(), bytes.getInt());
        }
        return List.of(stamps);
    }

    /** Moves past those of a track that was stored in this version. */
    static ByteBuffer skip(ByteBuffer bytes, int version) {
        int length = version == 1 ? BYTES - Integer.BYTES : bytes.getInt() * BYTES;
        return bytes.position(bytes.position() + length);
    }

    static void write(List<SourceOffset> stamps, Bytes bytes) {
        bytes.putInt(stamps.size());
        for (SourceOffset stamp : stamps) {
            bytes.putLong(stamp.timestamp)
                    .putInt(stamp.source)
                    .putLong(stamp.offset)
                    .putInt(stamp.part);
        }
    }

    /**
     * A track's stamps once it has seen a record, with that record's first.
     *
     * @param part negative if the record's offset says nothing of what came before it
     */
    public static List<SourceOffset> after(List<SourceOffset> before, RecordOrigin record, int part) {
        List<SourceOffset> stamps = new ArrayList<>(before.size() + 1);
        int source = record.source();
        SourceOffset last = new SourceOffset(0, source, -1, 0);
        for (SourceOffset stamp : before) {
            if (stamp.source == source) {
                last = stamp;
            } else {
                stamps.add(stamp);
            }
        }
        long latest = Math.max(last.timestamp, record.timestamp());
        stamps.add(
                0,
                part < 0
                        ? new SourceOffset(latest, source, last.offset, last.part)
                        : new SourceOffset(latest, source, record.offset(), part));
        return stamps;
    }

    /** Whether a record is this one or came before it. A later timestamp tells a topic that was made anew. */
    public boolean covers(RecordOrigin record, int itsPart) {
        return itsPart >= 0
                && record.source() == source
                && record.timestamp() <= timestamp
                && (record.offset() < offset || (record.offset() == offset && itsPart <= part));
    }
}
