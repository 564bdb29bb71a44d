package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.output.EstimateJson;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.Row;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Tracker;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Applies each record to its key's stored track, and forwards an estimate or a rejection. */
final class Filtering extends Stage {
    private final Tracker tracker;
    private final boolean rekeyed;
    private final WriteBehind store;
    private final StoredTracks tracks;
    private final Sweeper sweeper;
    private final EstimateJson estimates = new EstimateJson();

    Filtering(Pipeline pipeline, ProcessorContext<byte[], Output> context, CommitHook hook) {
        super(pipeline, context);
        tracker = new Tracker(pipeline.plan());
        rekeyed = JobTopology.rekeys(pipeline.plan());
        store = new WriteBehind(pipeline, context, hook);
        tracks = new StoredTracks(store, tracker);
        sweeper = new Sweeper(tracks, pipeline.plan().input().expire(), context);
        pipeline.meters().watch(store);
    }

    @Override
    public void process(Record<byte[], byte[]> input) {
        Arrival record = rekeyed ? Arrival.carriedBy(input) : Arrival.of(input, context);
        if (record.isTombstone()) {
            tracks.delete(Objects.requireNonNull(record.envelope().key()));
            pipeline.meters().count("deleted");
            return;
        }
        Row row = decode(record);
        if (rejectsTimestamp(record, row)) {
            return;
        }
        sweeper.see(record.envelope());
        StoredTracks.Loan loan = tracks.loan();
        Verdict verdict = apply(row, record.envelope(), loan);
        if (verdict instanceof Estimate estimate) {
            keep(record, estimate, loan);
        } else if (verdict instanceof Verdict.Rejection rejection) {
            reject(record, rejection);
        } else {
            pipeline.meters().count(verdict.status());
        }
    }

    @Override
    public void close() {
        pipeline.meters().forget(store);
        store.close();
        super.close();
    }

    // A model that throws half way has changed nothing that is kept.
    private Verdict apply(Row row, Envelope envelope, StoredTracks.Loan loan) {
        try {
            Verdict verdict = tracker.accept(row, loan, key -> false);
            return pipeline.replays() && loan.hadAccepted(envelope)
                    ? new Verdict.Rejection(row, "repeat", "the record was read again after a failure")
                    : verdict;
        } catch (KafkaException e) {
            throw e;
        } catch (RuntimeException e) {
            return Verdict.Rejection.invalid(row, "model", "the model failed: " + e);
        }
    }

    private void keep(Arrival record, Estimate estimate, StoredTracks.Loan loan) {
        byte[] key = estimate.key().getBytes(StandardCharsets.UTF_8);
        byte[] track = loan.save();
        byte[] json = estimates.of(estimate);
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
            loan.keep(estimate.key(), track);
            pipeline.meters().count(estimate.result());
            context.forward(new Record<>(key, new Output(false, json), timestampFor(record)));
        }
    }
}
