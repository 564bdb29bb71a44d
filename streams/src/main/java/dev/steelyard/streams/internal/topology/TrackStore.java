package dev.steelyard.streams.internal.topology;

import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A store whose every write goes through {@link #put}, which can so keep its count or its order. */
interface TrackStore extends KeyValueStore<Bytes, byte[]> {
    @Override
    byte @Nullable [] get(Bytes key);

    /** Null deletes. */
    @Override
    void put(Bytes key, byte @Nullable [] value);

    @Override
    default byte @Nullable [] putIfAbsent(Bytes key, byte[] value) {
        byte[] old = get(key);
        if (old == null) {
            put(key, value);
        }
        return old;
    }

    @Override
    default void putAll(List<KeyValue<Bytes, byte[]>> entries) {
        entries.forEach(entry -> put(entry.key, entry.value));
    }

    @Override
    default byte @Nullable [] delete(Bytes key) {
        byte[] old = get(key);
        put(key, null);
        return old;
    }
}
