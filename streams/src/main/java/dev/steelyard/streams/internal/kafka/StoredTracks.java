package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.tracks.Stamp;
import dev.steelyard.streams.internal.tracks.Track;
import dev.steelyard.streams.internal.tracks.Tracker;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A task's tracks. The store always has each one's bytes; some are kept open as well, to spare restoring them. A track
 * that is handed out is no longer kept open, so whatever befalls it is forgotten unless it is then stored.
 */
final class StoredTracks implements Tracker.Store {
    private static final int OPEN_BYTES = 2 << 20;
    private static final int PATIENCE = 1 << 18;

    final KeyValueStore<String, byte[]> store;
    private final Tracker tracker;
    private final Map<String, Slot> open = new HashMap<>();
    private int openBytes;
    private int turnedAway;
    private @Nullable Stamp lastStamp;
    private @Nullable Track changed;

    private @Nullable Slot slot;

    private static final class Slot {
        private @Nullable Track track;
        private int bytes;
    }

    StoredTracks(KeyValueStore<String, byte[]> store, Tracker tracker) {
        this.store = store;
        this.tracker = tracker;
    }

    @Override
    public @Nullable Track get(String key) {
        slot = open.get(key);
        Track track = slot == null || slot.track == null ? restore(key) : slot.track;
        if (slot != null) {
            slot.track = null;
        }
        lastStamp = track == null ? null : track.stamp();
        return track;
    }

    /** Only takes note. It is stored once all that its record gives is known to fit. */
    @Override
    public void put(String key, Track track) {
        changed = track;
    }

    /** Whether a track was handed out since this was last asked, and had already accepted a record. */
    boolean hadAccepted(Envelope record) {
        Stamp stamp = lastStamp;
        lastStamp = null;
        return stamp != null && stamp.covers(record);
    }

    /** The bytes of the track that was last put. */
    byte[] changedBytes() {
        return tracker.save(Objects.requireNonNull(changed));
    }

    /** Stores them, under the key that was last asked for. */
    void storeChanged(String key, byte[] bytes) {
        store.put(key, bytes);
        if (slot == null && openBytes > OPEN_BYTES) {
            // Replacing them at once would only burden the collector, where keys take turns.
            if (++turnedAway % PATIENCE == 0) {
                open.clear();
                openBytes = 0;
            }
            return;
        }
        if (slot == null) {
            slot = new Slot();
            open.put(key, slot);
        }
        openBytes += bytes.length - slot.bytes;
        slot.bytes = bytes.length;
        slot.track = changed;
    }

    // A key that is not there may be too large for the changelog.
    void delete(String key) {
        Slot gone = open.remove(key);
        openBytes -= gone == null ? 0 : gone.bytes;
        if (store.get(key) != null) {
            store.delete(key);
        }
    }

    private @Nullable Track restore(String key) {
        byte[] saved = store.get(key);
        try {
            return saved == null ? null : tracker.restore(saved);
        } catch (IllegalArgumentException e) {
            // The record is not at fault, so it must not be rejected: stop, and leave it for the right job.
            throw new StreamsException(Preflight.cannotGoOn(key, e));
        }
    }
}
