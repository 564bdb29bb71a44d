package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.job.Input;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.JsonDecoder;
import dev.steelyard.streams.internal.tracks.Tracker;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Keys each record by the job's key fields, so that after repartitioning no track is split between tasks. */
final class Rekeying extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
    private final Input input;
    private final JsonDecoder decoder;

    Rekeying(Plan plan) {
        input = plan.input();
        decoder = new JsonDecoder(plan.fields());
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Envelope origin = Origins.own(record, context());
        byte[] key = keyOf(record.value(), origin).getBytes(StandardCharsets.UTF_8);
        context().forward(new Record<>(key, record.value(), record.timestamp(), Origins.toHeaders(origin)));
    }

    private String keyOf(byte @Nullable [] value, Envelope origin) {
        if (value == null) {
            return Objects.requireNonNullElse(origin.key(), "");
        }
        try {
            return Tracker.keyOf(decoder.decode(value, origin), input);
        } catch (IllegalArgumentException e) {
            // The next stage finds the same fault, and rejects the record. A null key would be dropped in silence.
            return "";
        }
    }
}
