package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.format.Bytes;
import dev.steelyard.jobs.input.Timestamp;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that is kept for one key. Its bytes are described in docs/reference/formats.md. */
public final class Track {
    // What a saved state starts with.
    static final int FILTER = 0;
    static final int PAIR = 1;
    static final int SCENE = 2;
    static final int EQUATIONS = 3;
    // What the alerts start with, which come before the state if there are any.
    static final int ALERTS = 4;

    static final int VERSION = 2;

    KeyState state;
    TimeGaps gaps;

    @Nullable
    RewindWindow history;

    // Of the newest event. The time is null before the first.
    @Nullable
    Timestamp time;

    String timeText = "";
    double[] fingerprint = Observation.EMPTY;

    // The newest estimate of a Kafka record, and what was stored of the one before it, which is seldom read.
    @Nullable
    RowEstimate newest;

    private @Nullable ByteBuffer storedRow;

    /** Null unless the job has alerts. */
    @Nullable
    KeyAlerts alerts;

    private List<SourceOffset> stamps = List.of();

    Track(KeyState state, TimeGaps gaps) {
        this.state = state;
        this.gaps = gaps;
    }

    /** The format of a stored track. */
    public static int versionOf(byte[] saved) {
        return ByteBuffer.wrap(saved).getInt();
    }

    /** The stamps of a stored track, without opening the rest. */
    public static List<SourceOffset> stampsOf(byte[] saved) {
        ByteBuffer bytes = ByteBuffer.wrap(saved);
        return SourceOffset.read(bytes, bytes.getInt());
    }

    /** Stored bytes, once their checksum and their version have been checked. */
    static ByteBuffer open(byte[] saved) {
        if (!Bytes.isSealed(saved)) {
            throw new IllegalArgumentException("the stored track is damaged: its checksum is wrong");
        }
        int version = versionOf(saved);
        if (version < 1 || version > VERSION) {
            throw new IllegalArgumentException(
                    "the track was stored in format " + version + ", but this release reads only up to " + VERSION);
        }
        return ByteBuffer.wrap(saved);
    }

    static Track restore(byte[] saved, Estimator estimator, EventReader events, AlertRules rules) {
        ByteBuffer bytes = open(saved);
        int version = bytes.getInt();
        List<SourceOffset> stamps = SourceOffset.read(bytes, version);
        KeyAlerts alerts = rules.read(bytes);
        if (bytes.getInt(bytes.position()) == SCENE) {
            throw new IllegalArgumentException("it is stored as a scene, but this job has no targets");
        }
        KeyState state = estimator.read(bytes, version);
        Timestamp time = Objects.requireNonNull(Encoding.readTime(bytes));
        Track track = new Track(state, new TimeGaps(time.inSeconds()));
        track.stamps = stamps;
        track.alerts = alerts;
        track.time = time;
        track.timeText = Encoding.readText(bytes);
        track.fingerprint = Encoding.readVector(bytes);
        track.history = bytes.getInt() == 0 ? null : RewindWindow.read(bytes, version, estimator, events);
        if (version > 1) {
            track.gaps = TimeGaps.read(bytes, time.inSeconds());
        }
        track.storedRow = bytes.remaining() > Integer.BYTES ? bytes : null;
        return track;
    }

    byte[] save(Bytes bytes) {
        return save(stamps, alerts, gaps, lastRow(), bytes);
    }

    LastRow lastRow() {
        if (newest != null) {
            return LastRow.of(newest);
        }
        return storedRow == null ? LastRow.UNKNOWN : LastRow.read(storedRow.slice());
    }

    /** The track without its stamps, its alerts and its gaps, which hold the checkpoints. */
    byte[] checkpoint(Bytes bytes) {
        return save(List.of(), null, new TimeGaps(), LastRow.UNKNOWN, bytes);
    }

    private byte[] save(
            List<SourceOffset> withStamps,
            @Nullable KeyAlerts withAlerts,
            TimeGaps withGaps,
            LastRow withRow,
            Bytes bytes) {
        bytes.putInt(VERSION);
        SourceOffset.write(withStamps, bytes);
        KeyAlerts.write(withAlerts, bytes);
        state.write(bytes);
        Encoding.writeTime(time, bytes);
        Encoding.writeText(timeText, bytes);
        Encoding.writeVector(fingerprint, bytes);
        bytes.putInt(history == null ? 0 : 1);
        if (history != null) {
            history.write(bytes);
        }
        withGaps.write(bytes);
        withRow.write(bytes);
        return bytes.sealed();
    }

    public List<SourceOffset> stamps() {
        return stamps;
    }

    public void stamps(List<SourceOffset> latest) {
        stamps = latest;
    }

    /** Its alerts, if the job has any. */
    public @Nullable WatchedKey watched(String key) {
        return alerts == null || time == null ? null : new WatchedKey(key, alerts, time, timeText);
    }

    /** The time of the newest event, of a track that has accepted one. */
    public Timestamp time() {
        return Objects.requireNonNull(time);
    }
}
