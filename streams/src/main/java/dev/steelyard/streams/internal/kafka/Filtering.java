package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.output.Json;
import dev.steelyard.streams.internal.output.Records;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.JsonDecoder;
import dev.steelyard.streams.internal.rows.Row;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Track;
import dev.steelyard.streams.internal.tracks.Tracker;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Applies each record to its key's stored track, and forwards an estimate or a rejection. */
final class Filtering extends ContextualProcessor<byte[], byte[], byte[], Filtering.Output> implements Tracker.Store {
    static final String STORE = "tracks";

    // In milliseconds.
    private static final double SHORTEST_SWEEP = 60_000;
    private static final double LONGEST_SWEEP = 3_600_000;

    private final Tracker tracker;
    private final JsonDecoder decoder;
    private final boolean rekeyed;
    private final double expire;
    private long lastSweep = Long.MIN_VALUE;
    private final Consumer<Verdict> listener;
    private @Nullable KeyValueStore<String, byte[]> store;

    /** One JSON record, and whether it is for the rejects topic. */
    @SuppressWarnings("ArrayRecordComponent")
    record Output(boolean rejected, byte[] json) {}

    Filtering(Plan plan, boolean rekeyed, Consumer<Verdict> listener) {
        tracker = new Tracker(plan);
        decoder = new JsonDecoder(plan.fields());
        this.rekeyed = rekeyed;
        expire = plan.input().expire();
        this.listener = listener;
    }

    @Override
    public void init(ProcessorContext<byte[], Output> context) {
        super.init(context);
        store = context.getStateStore(STORE);
        if (Double.isFinite(expire)) {
            context.schedule(
                    Duration.ofMillis((long) Math.min(LONGEST_SWEEP, Math.max(SHORTEST_SWEEP, 1000 * expire))),
                    PunctuationType.STREAM_TIME,
                    this::freeIdleKeys);
        }
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Envelope origin = rekeyed ? Origins.carried(record) : Origins.own(record, context());
        if (record.value() == null && origin.key() != null) {
            Objects.requireNonNull(store).delete(origin.key());
            return;
        }
        Row row = decoder.decode(Objects.requireNonNullElse(record.value(), new byte[0]), origin);
        Verdict verdict = tracker.accept(row, this, key -> false);
        listener.accept(verdict);
        if (verdict instanceof Estimate estimate) {
            forward(record, new Output(false, Json.bytes(json -> Records.write(json, estimate))));
        } else if (verdict instanceof Verdict.Rejection rejection) {
            forward(record, new Output(true, Json.bytes(json -> Records.write(json, rejection))));
        }
    }

    @Override
    public @Nullable Track get(String key) {
        byte[] saved = Objects.requireNonNull(store).get(key);
        try {
            return saved == null ? null : tracker.restore(saved);
        } catch (IllegalArgumentException e) {
            // The record is not at fault, so it must not be rejected: stop, and leave it for the right job.
            throw new IllegalStateException("key " + Row.quote(key) + " cannot go on, because " + e.getMessage()
                    + ". Go back to the old job, or start afresh under a new application id");
        }
    }

    @Override
    public void put(String key, Track track) {
        Objects.requireNonNull(store).put(key, tracker.save(track));
    }

    // By the time of the sweep before, so that one record with a wild timestamp frees nothing.
    private void freeIdleKeys(long now) {
        KeyValueStore<String, byte[]> tracks = Objects.requireNonNull(store);
        List<String> idle = new ArrayList<>();
        try (KeyValueIterator<String, byte[]> all = tracks.all()) {
            all.forEachRemaining(track -> {
                if ((double) lastSweep - Track.timestampOf(track.value) > 1000 * expire) {
                    idle.add(track.key);
                }
            });
        }
        idle.forEach(tracks::delete);
        lastSweep = Math.min(now, context().currentSystemTimeMs());
    }

    private void forward(Record<byte[], byte[]> cause, Output output) {
        context().forward(new Record<>(cause.key(), output, cause.timestamp()));
    }
}
