package dev.steelyard.streams.internal.tracks;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.streams.internal.rows.Moment;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that is kept for one key. Its bytes are described in docs/formats.md. */
public final class Track {
    private static final int VERSION = 1;

    final Memory memory;

    /** The time of the last accepted row; null before the first. */
    @Nullable
    Moment time;
    /** That row's readings, if repeats are being dropped. */
    double[] values = new double[0];

    Track(Memory memory) {
        this.memory = memory;
    }

    static Track restore(byte[] saved, Estimator estimator) {
        if (!Bytes.isSealed(saved)) {
            throw new IllegalArgumentException("the stored track is damaged: its checksum is wrong");
        }
        ByteBuffer bytes = ByteBuffer.wrap(saved);
        int version = bytes.getInt();
        if (version != VERSION) {
            throw new IllegalArgumentException(
                    "the track was stored in format " + version + ", but this release reads only up to " + VERSION);
        }
        Track track = new Track(estimator.restore(Bytes.getSized(bytes)));
        track.time = new Moment(bytes.getDouble(), bytes.getDouble());
        track.values = new double[bytes.getInt()];
        Bytes.get(bytes, track.values);
        return track;
    }

    /** The bytes of a track that has accepted a row. */
    public byte[] save() {
        Moment last = Objects.requireNonNull(time);
        return new Bytes()
                .putInt(VERSION)
                .putSized(memory.save())
                .put(last.seconds())
                .put(last.nanos())
                .putInt(values.length)
                .put(values)
                .sealed();
    }
}
