package dev.steelyard.streams.internal.topology;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.RecordBatchingStateRestoreCallback;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Streams' RocksDB store, with two things added. It counts its keys, where RocksDB counts their versions. And it
 * discards files that the changelog cannot bring up to date: those of another topic of the same name, those that may have
 * missed a tombstone, and those with writes that were never committed.
 */
final class DiskStore implements TrackStore {
    // Kept as if they were offsets, so that they reach the disk together with the tracks. No topic has such a name.
    private static final TopicPartition CHANGELOG_ID = new TopicPartition("changelog id", 0);
    private static final TopicPartition COMMIT_TIME = new TopicPartition("commit time", 0);
    private static final int MOST_REMEMBERED = 8192;

    private final KeyValueStore<Bytes, byte[]> rocks;
    private final long changelogId;
    private final Duration longestAbsence;
    // A write follows a read of its key, so the count seldom needs a read of its own.
    private final Map<Bytes, Boolean> found = new HashMap<>();
    private @Nullable KeyCount keys;
    private boolean transactional;
    private boolean uncommitted;

    DiskStore(String name, long changelogId, Duration longestAbsence) {
        rocks = Stores.persistentKeyValueStore(name).get();
        this.changelogId = changelogId;
        this.longestAbsence = longestAbsence;
    }

    /** Deletes the files that a task has for a store, if any. */
    static void deleteFiles(StateStoreContext context, String name) {
        try {
            Utils.delete(folder(context, name));
        } catch (IOException e) {
            throw new ProcessorStateException("cannot delete " + folder(context, name), e);
        }
    }

    @Override
    public String name() {
        return rocks.name();
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        RocksContext own = new RocksContext(context, folder(context, name()));
        boolean isNew = !own.stateDir().exists();
        RocksMemory.loadLibrary();
        rocks.init(own, root);
        if (!isNew && isStale()) {
            rocks.close();
            deleteFiles(context, name());
            rocks.init(own, root);
        }
        transactional = own.isTransactional();
        uncommitted = false;
        RecordBatchingStateRestoreCallback restore = records -> {
            own.restore(records);
            forgetCount();
        };
        context.register(root, restore);
    }

    @Override
    public synchronized byte @Nullable [] get(Bytes key) {
        byte[] value = rocks.get(key);
        if (found.size() == MOST_REMEMBERED) {
            found.clear();
        }
        found.put(key, value != null);
        return value;
    }

    @Override
    public synchronized void put(Bytes key, byte @Nullable [] value) {
        if (!transactional && !uncommitted) {
            uncommitted = true;
            rocks.commit(Map.of(COMMIT_TIME, 0L));
        }
        Boolean remembered = found.remove(key);
        if (keys != null) {
            boolean existed = remembered != null ? remembered : rocks.get(key) != null;
            keys.add((value == null ? 0 : 1) - (existed ? 1 : 0));
        }
        rocks.put(key, value);
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> all() {
        return rocks.all();
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> range(@Nullable Bytes from, @Nullable Bytes to) {
        return rocks.range(from, to);
    }

    /** The first caller starts a count, which each write then keeps. Until that is done, this is RocksDB's estimate. */
    @Override
    public long approximateNumEntries() {
        return count().get().orElseGet(this::estimate);
    }

    /** No offsets mean that the task is corrupt, and erase those that are stored. */
    @Override
    public void commit(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, Long> all = new HashMap<>(offsets);
        // A store is also committed when the instance starts, without having read anything.
        if (offsets.entrySet().stream().anyMatch(each -> !each.getValue().equals(committedOffset(each.getKey())))) {
            all.put(CHANGELOG_ID, changelogId);
            all.put(COMMIT_TIME, System.currentTimeMillis());
        }
        rocks.commit(all);
        uncommitted = false;
    }

    @Override
    public @Nullable Long committedOffset(TopicPartition partition) {
        return rocks.committedOffset(partition);
    }

    @Override
    @SuppressWarnings("deprecation") // it is to become true of all stores
    public boolean managesOffsets() {
        return true;
    }

    @Override
    public long approximateNumUncommittedBytes() {
        return rocks.approximateNumUncommittedBytes();
    }

    @Override
    public Position getPosition() {
        return rocks.getPosition();
    }

    @Override
    public boolean persistent() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return rocks.isOpen();
    }

    @Override
    public synchronized void close() {
        rocks.close();
        forgetCount();
    }

    private synchronized void forgetCount() {
        keys = null;
        found.clear();
    }

    private static File folder(StateStoreContext context, String name) {
        return new File(context.stateDir(), name);
    }

    private boolean isStale() {
        long absence = System.currentTimeMillis() - Objects.requireNonNullElse(committedOffset(COMMIT_TIME), 0L);
        return absence > longestAbsence.toMillis() || !Objects.equals(committedOffset(CHANGELOG_ID), changelogId);
    }

    // Under the lock, like every read, since RocksDB crashes if it is closed meanwhile.
    private synchronized long estimate() {
        return rocks.approximateNumEntries();
    }

    private synchronized KeyCount count() {
        if (keys == null) {
            keys = new KeyCount(rocks.all());
        }
        return keys;
    }
}
