package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.output.Json;
import dev.steelyard.streams.internal.output.Records;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.Row;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Stamp;
import dev.steelyard.streams.internal.tracks.Track;
import dev.steelyard.streams.internal.tracks.Tracker;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Applies each record to its key's stored track, and forwards an estimate or a rejection. */
final class Filtering extends Stage implements Tracker.Store {
    private final Tracker tracker;
    private final boolean rekeyed;
    private final KeyValueStore<String, byte[]> store;
    private final Sweeper sweeper;
    private final Json.Buffer buffer = new Json.Buffer();

    /** The track of the record in hand. It is stored only once all that the record gives is known to fit. */
    private @Nullable Track changed;

    private @Nullable Stamp stored;

    Filtering(Pipeline pipeline, ProcessorContext<byte[], Output> context) {
        super(pipeline, context);
        tracker = new Tracker(pipeline.plan());
        rekeyed = JobTopology.rekeys(pipeline.plan());
        store = context.getStateStore(pipeline.name());
        sweeper = new Sweeper(store, pipeline.plan().input().expire(), context);
        pipeline.meters().watch(store);
    }

    @Override
    public void process(Record<byte[], byte[]> input) {
        Arrival record = rekeyed ? Arrival.carriedBy(input) : Arrival.of(input, context);
        if (record.isTombstone()) {
            delete(Objects.requireNonNull(record.envelope().key()));
            return;
        }
        Row row = decode(record);
        if (rejectsTimestamp(record, row)) {
            return;
        }
        sweeper.see(record.envelope());
        Verdict verdict = apply(row, record.envelope());
        if (verdict instanceof Estimate estimate) {
            keep(record, estimate);
        } else if (verdict instanceof Verdict.Rejection rejection) {
            reject(record, rejection);
        } else {
            pipeline.meters().count(verdict.status());
        }
    }

    @Override
    public @Nullable Track get(String key) {
        byte[] saved = store.get(key);
        if (saved == null) {
            return null;
        }
        try {
            Track track = tracker.restore(saved);
            stored = track.stamp();
            return track;
        } catch (IllegalArgumentException e) {
            // The record is not at fault, so it must not be rejected: stop, and leave it for the right job.
            throw new StreamsException(Preflight.cannotGoOn(key, e));
        }
    }

    @Override
    public void put(String key, Track track) {
        changed = track;
    }

    @Override
    public void close() {
        pipeline.meters().forget(store);
        super.close();
    }

    // The track is a copy of what is stored, so a model that throws half way has changed nothing.
    private Verdict apply(Row row, Envelope envelope) {
        stored = null;
        try {
            Verdict verdict = tracker.accept(row, this, key -> false);
            Stamp last = stored;
            return pipeline.replays() && last != null && last.covers(envelope)
                    ? new Verdict.Rejection(row, "repeat", "the record was read again after a failure")
                    : verdict;
        } catch (KafkaException e) {
            throw e;
        } catch (RuntimeException e) {
            return Verdict.Rejection.invalid(row, "model", "the model failed: " + e);
        }
    }

    private void keep(Arrival record, Estimate estimate) {
        byte[] key = estimate.key().getBytes(StandardCharsets.UTF_8);
        byte[] track = tracker.save(Objects.requireNonNull(changed));
        byte[] json = buffer.bytes(generator -> Records.write(generator, estimate));
        Limits limits = pipeline.limits();
        if (key.length + track.length > limits.track()) {
            reject(
                    record,
                    Verdict.Rejection.tooLarge(
                            estimate.row(), "the key's track", track.length, "the changelog", limits.track()));
        } else if (key.length + json.length > limits.estimate()) {
            reject(
                    record,
                    Verdict.Rejection.tooLarge(
                            estimate.row(), "the estimate", json.length, "the output topic", limits.estimate()));
        } else {
            store.put(estimate.key(), track);
            pipeline.meters().count(estimate.result());
            context.forward(new Record<>(key, new Output(false, json), timestampFor(record)));
        }
    }

    // A key that is not there may be too large for the changelog.
    private void delete(String key) {
        if (store.get(key) != null) {
            store.delete(key);
        }
        pipeline.meters().count("deleted");
    }
}
