package dev.steelyard.streams.internal.topology;

import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.jspecify.annotations.Nullable;

/** Tracks in a hash table. Kafka's own in-memory store is a tree, which slows a stream of a million keys by a sixth. */
class HashStore implements TrackStore {
    private final String name;
    private volatile @Nullable Table table;

    /** It is dropped on closing, never emptied, so that a reader on another thread misses no key. */
    private record Table(Map<Bytes, byte[]> tracks, KeyOrder order) {}

    HashStore(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        // From when the application kept its tracks on disk.
        DiskStore.deleteFiles(context, name);
        Map<Bytes, byte[]> tracks = new ConcurrentHashMap<>();
        table = new Table(tracks, new KeyOrder(tracks.keySet()));
        context.register(root, (key, value) -> put(Bytes.wrap(key), value));
    }

    @Override
    public byte @Nullable [] get(Bytes key) {
        return table().tracks.get(key);
    }

    @Override
    public void put(Bytes key, byte @Nullable [] value) {
        Table open = table();
        byte[] old = value == null ? open.tracks.remove(key) : open.tracks.put(key, value);
        if ((old == null) != (value == null)) {
            open.order.changed(key);
        }
    }

    /** In no order. */
    @Override
    public KeyValueIterator<Bytes, byte[]> all() {
        Table open = table();
        return new Entries(open.tracks.keySet().iterator(), open.tracks);
    }

    /** In the order of the keys' bytes. */
    @Override
    public KeyValueIterator<Bytes, byte[]> range(@Nullable Bytes from, @Nullable Bytes to) {
        Table open = table();
        NavigableSet<Bytes> keys = open.order.sorted();
        keys = from == null ? keys : keys.tailSet(from, true);
        keys = to == null ? keys : keys.headSet(to, true);
        return new Entries(keys.iterator(), open.tracks);
    }

    @Override
    public long approximateNumEntries() {
        return table().tracks.size();
    }

    @Override
    public Position getPosition() {
        return Position.emptyPosition();
    }

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public boolean isOpen() {
        return table != null;
    }

    @Override
    public void close() {
        table = null;
    }

    private Table table() {
        Table open = table;
        if (open == null) {
            throw new InvalidStateStoreException("the store " + name + " is closed");
        }
        return open;
    }

    /** The tracks of those keys that still have one when they are reached. */
    private static final class Entries implements KeyValueIterator<Bytes, byte[]> {
        private final Iterator<Bytes> keys;
        private final Map<Bytes, byte[]> tracks;
        private @Nullable KeyValue<Bytes, byte[]> next;

        Entries(Iterator<Bytes> keys, Map<Bytes, byte[]> tracks) {
            this.keys = keys;
            this.tracks = tracks;
        }

        @Override
        public boolean hasNext() {
            while (next == null && keys.hasNext()) {
                Bytes key = keys.next();
                byte[] track = tracks.get(key);
                next = track == null ? null : KeyValue.pair(key, track);
            }
            return next != null;
        }

        @Override
        public KeyValue<Bytes, byte[]> next() {
            KeyValue<Bytes, byte[]> entry = peek();
            next = null;
            return entry;
        }

        @Override
        public Bytes peekNextKey() {
            return peek().key;
        }

        @Override
        public void close() {}

        private KeyValue<Bytes, byte[]> peek() {
            if (!hasNext() || next == null) {
                throw new NoSuchElementException();
            }
            return next;
        }
    }
}
