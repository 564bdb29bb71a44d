package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.rows.Row;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** What both of a job's processors do: read a record as a row, and send on a rejection in place of a failure. */
abstract class Stage implements Processor<byte[], byte[], byte[], Stage.Output> {
    /** A day, in milliseconds. */
    static final long FAR_FUTURE = 86_400_000;

    private static final long CLOCK_SKEW = 60_000;

    final Pipeline pipeline;
    final ProcessorContext<byte[], Output> context;
    private final Decoders decoders;

    /** The value of a record, and whether it is for the rejects topic. */
    @SuppressWarnings("ArrayRecordComponent")
    record Output(boolean rejected, byte @Nullable [] value) {}

    Stage(Pipeline pipeline, ProcessorContext<byte[], Output> context) {
        this.pipeline = pipeline;
        this.context = context;
        decoders = new Decoders(pipeline.plan(), context.appConfigs());
    }

    /** A processor that makes its stage once it has a context. */
    static Processor<byte[], byte[], byte[], Output> lazily(Function<ProcessorContext<byte[], Output>, Stage> maker) {
        return new Processor<>() {
            private @Nullable Stage stage;

            @Override
            public void init(ProcessorContext<byte[], Output> context) {
                stage = maker.apply(context);
            }

            @Override
            public void process(Record<byte[], byte[]> record) {
                Objects.requireNonNull(stage).process(record);
            }

            @Override
            public void close() {
                if (stage != null) {
                    stage.close();
                }
            }
        };
    }

    final Row decode(Arrival record) {
        return decoders.decode(record);
    }

    /** Rejects a record if its own timestamp is in the far future, and says whether it did. */
    final boolean rejectsTimestamp(Arrival record, Row row) {
        boolean wild = record.envelope().timestamp() - context.currentSystemTimeMs() > FAR_FUTURE;
        if (wild) {
            reject(
                    record,
                    Verdict.Rejection.invalid(row, "time", "the record's timestamp is over a day in the future"));
        }
        return wild;
    }

    final void reject(Arrival record, Verdict.Rejection rejection) {
        pipeline.meters().count(rejection);
        pipeline.listener().accept(rejection.toString());
        Rejects.Fitted reject = Rejects.of(record, rejection, pipeline.limits().rejection());
        context.forward(new Record<>(reject.key(), new Output(true, reject.json()), timestampFor(record)));
    }

    /** The input's own, unless the broker might refuse that. */
    final long timestampFor(Arrival record) {
        long own = record.envelope().timestamp();
        long now = context.currentSystemTimeMs();
        return own == 0 || own - now > CLOCK_SKEW ? now : own;
    }

    @Override
    public void close() {
        decoders.close();
    }
}
