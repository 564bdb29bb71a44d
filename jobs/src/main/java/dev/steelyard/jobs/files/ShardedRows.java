package dev.steelyard.jobs.files;

import dev.steelyard.jobs.definition.AlertRule;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.output.Sink;
import dev.steelyard.jobs.tracks.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Filters rows on several threads, and passes them on in their order, on the caller's. While helpers filter one batch,
 * the caller writes the one before and reads the one after, and then joins them. A key always goes to the same shard,
 * and a batch starts when the last has ended, so a track sees its rows in order.
 */
final class ShardedRows implements Sink<PendingRow>, AutoCloseable {
    private static final long BATCH_BYTES = 1 << 20;
    // Roughly, with its line of output.
    private static final int ROW_BYTES = 1000;
    private static final int COVARIANCE_ENTRY_BYTES = 32;
    private static final int MOST_THREADS = 16;
    private static final int SHARDS_FOR_A_THREAD = 4;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final @Nullable Shard[] shards;
    private final Supplier<Shard> newShard;
    private final int threads;
    private final long rowBytes;
    private final Sink<PendingRow> next;
    private final ExecutorService helpers;
    private Batch filling;
    private Batch running;
    private boolean failed;
    private volatile boolean closed;

    /** The next sink is flushed after each full batch. */
    ShardedRows(
            JobDefinition job,
            int cores,
            boolean forecasts,
            Shard first,
            Supplier<Shard> newShard,
            Sink<PendingRow> next) {
        this.newShard = newShard;
        this.next = next;
        threads = Math.min(cores, MOST_THREADS);
        // Expiry and silence go by the time of all the keys' rows, and forecasts by the order of the keys.
        boolean together = forecasts
                || Double.isFinite(job.input().expire())
                || !job.alerts(AlertRule.Silence.class).isEmpty();
        shards = new Shard[together || threads == 1 ? 1 : SHARDS_FOR_A_THREAD * threads];
        shards[0] = first;
        long states = job.states().size();
        rowBytes = ROW_BYTES + COVARIANCE_ENTRY_BYTES * states * states;
        filling = new Batch();
        running = new Batch();
        helpers = Executors.newFixedThreadPool(Math.max(1, threads - 1), task -> {
            Thread thread = new Thread(task, "steelyard-filter");
            thread.setDaemon(true);
            // A helper can die only while idle, of a full heap, and the caller then does its work.
            thread.setUncaughtExceptionHandler((idle, error) -> {});
            return thread;
        });
    }

    @Override
    public void write(PendingRow row) throws IOException {
        filling.add(row, shardOf(row));
        if (filling.bytes >= BATCH_BYTES) {
            advance(0);
            failed = true;
            next.flush();
            failed = false;
        }
    }

    /** Passes on all the rows so far, unless that has already failed. */
    @Override
    public void flush() throws IOException {
        if (!failed) {
            // The caller has nothing to read meanwhile, so a lone shard needs no helper.
            advance(1);
            advance(1);
        }
    }

    /** Returns when no row is being filtered. */
    @Override
    public void close() {
        closed = true;
        running.finish();
        helpers.shutdown();
    }

    // Keys that look alike are one track, and so must meet in one shard.
    private Shard shardOf(PendingRow row) {
        int hash = shards.length > 1 && row.event instanceof Event event
                ? event.input().plainKey(event.key()).hashCode()
                : 0;
        int index = (int) ((Integer.toUnsignedLong(hash * GOLDEN_RATIO) * shards.length) >>> Integer.SIZE);
        Shard shard = shards[index];
        if (shard == null) {
            shard = newShard.get();
            shards[index] = shard;
        }
        return shard;
    }

    private void advance(int shardsForCaller) throws IOException {
        failed = true;
        Batch done = running;
        done.finish();
        running = filling;
        filling = new Batch();
        running.start(shardsForCaller);
        for (PendingRow row : done.rows) {
            if (row.failure instanceof Error error) {
                throw error;
            }
            if (row.failure != null) {
                throw (RuntimeException) row.failure;
            }
            next.write(row);
        }
        failed = false;
    }

    private final class Batch {
        final List<PendingRow> rows = new ArrayList<>();
        long bytes;

        private final Map<Shard, List<PendingRow>> byShard = new LinkedHashMap<>();
        private final Queue<Map.Entry<Shard, List<PendingRow>>> unclaimed = new ConcurrentLinkedQueue<>();
        private final Semaphore ended = new Semaphore(0);
        private int unended;

        void add(PendingRow row, Shard shard) {
            rows.add(row);
            byShard.computeIfAbsent(shard, first -> new ArrayList<>()).add(row);
            // A row holds its text, and its cells again.
            bytes += rowBytes + 2L * row.row.origin().text().length();
        }

        void start(int shardsForCaller) {
            for (Map.Entry<Shard, List<PendingRow>> part : byShard.entrySet()) {
                unclaimed.add(part);
                unended++;
            }
            for (int i = Math.min(threads - 1, unended - shardsForCaller); i > 0; i--) {
                helpers.execute(this::work);
            }
        }

        void finish() {
            work();
            ended.acquireUninterruptibly(unended);
            unended = 0;
        }

        private void work() {
            for (var part = unclaimed.poll(); part != null; part = unclaimed.poll()) {
                filter(part.getKey(), part.getValue());
                ended.release();
            }
        }

        // It allocates nothing of its own, so even a full heap is some row's failure.
        private void filter(Shard shard, List<PendingRow> part) {
            for (int i = 0; i < part.size() && !closed; i++) {
                try {
                    shard.filter(part.get(i), key -> false);
                } catch (RuntimeException | Error e) {
                    part.get(i).failure = e;
                    return;
                }
            }
        }
    }
}
