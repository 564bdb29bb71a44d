package dev.steelyard.streams.internal.kafka;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A task's store, which takes each key's last write of a commit and none before it. Kafka's cache does the same, but
 * costs as much as the changelog records that it saves.
 */
final class WriteBehind implements AutoCloseable {
    // Where keys seldom come again, holding more would only make the commit wait for them.
    private static final int MOST_HELD = 4096;

    private final KeyValueStore<String, byte[]> store;
    private final CommitHook.Trigger commit;
    private final int mostHeld;
    private final Map<String, byte[]> held = new HashMap<>();

    WriteBehind(Pipeline pipeline, ProcessingContext context, CommitHook hook) {
        store = context.getStateStore(pipeline.name());
        // Without transactions, a track must not reach the changelog before its estimate has been sent.
        mostHeld = pipeline.replays() ? Integer.MAX_VALUE : MOST_HELD;
        commit = hook.attach(context, this::flush);
    }

    byte @Nullable [] get(String key) {
        byte[] value = held.get(key);
        return value != null ? value : store.get(key);
    }

    void put(String key, byte[] value) {
        boolean first = held.isEmpty();
        held.put(key, value);
        if (first) {
            commit.arm();
        } else if (held.size() > mostHeld) {
            flush();
        }
    }

    // A key that is not there may be too large for the changelog.
    void delete(String key) {
        held.remove(key);
        if (store.get(key) != null) {
            store.delete(key);
        }
    }

    KeyValueIterator<String, byte[]> all() {
        flush();
        return store.all();
    }

    /** As of the last commit, or later. Any thread may ask. */
    long size() {
        return store.approximateNumEntries();
    }

    /** Whatever is still held belongs to a transaction that was given up. */
    @Override
    public void close() {
        commit.close();
    }

    private void flush() {
        held.forEach(store::put);
        held.clear();
    }
}
