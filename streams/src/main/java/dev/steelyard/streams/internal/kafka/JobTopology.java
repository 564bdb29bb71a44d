package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** A job as part of a Streams topology. The names of its store and its repartition topic are part of the stored format. */
public final class JobTopology {
    /** The name that the command gives a job. */
    public static final String TRACKS = "tracks";

    // Only closed segments are compacted, and a restart reads all that is left. The default is 1 GB.
    private static final int SEGMENT_BYTES = 32 << 20;

    private final KStream<byte[], Stage.Output> outputs;

    /** Adds the job's processors after these records. */
    public JobTopology(KStream<byte[], byte[]> records, Pipeline pipeline) {
        String name = pipeline.name();
        if (!rekeys(pipeline.plan())) {
            outputs = records.process(filtering(pipeline), Named.as(name + "-filter"));
            return;
        }
        KStream<byte[], Stage.Output> keyed = records.process(
                () -> Stage.lazily(context -> new Rekeying(pipeline, context)), Named.as(name + "-rekey"));
        outputs = values(keyed, false)
                .repartition(Repartitioned.with(Serdes.ByteArray(), Serdes.ByteArray())
                        .withName(name + "-by-key"))
                .process(filtering(pipeline), Named.as(name + "-filter"))
                .merge(keyed.filter((key, each) -> each.rejected()));
    }

    public KStream<byte[], byte[]> estimates() {
        return values(outputs, false);
    }

    public KStream<byte[], byte[]> rejections() {
        return values(outputs, true);
    }

    /** Writes both, through one sink, which is quicker than a branch for each. */
    public void to(String estimates, String rejects) {
        Serde<Stage.Output> json = Serdes.serdeFrom(
                (topic, each) -> each.value(), (topic, bytes) -> new Stage.Output(topic.equals(rejects), bytes));
        outputs.to(
                (key, each, record) -> each.rejected() ? rejects : estimates, Produced.with(Serdes.ByteArray(), json));
    }

    /** Whether a track's records might lie on partitions of different numbers. */
    static boolean rekeys(Plan plan) {
        List<String> key = plan.input().key().stream().map(Field::name).toList();
        return plan.inputs().size() > 1 || !(key.isEmpty() || key.equals(List.of(Envelope.KEY)));
    }

    static String changelog(String application) {
        return application + "-" + TRACKS + "-changelog";
    }

    static String repartition(String application) {
        return application + "-" + TRACKS + "-by-key-repartition";
    }

    private static KStream<byte[], byte[]> values(KStream<byte[], Stage.Output> outputs, boolean rejected) {
        return outputs.filter((key, each) -> each.rejected() == rejected).mapValues(Stage.Output::value);
    }

    private static ProcessorSupplier<byte[], byte[], byte[], Stage.Output> filtering(Pipeline pipeline) {
        StoreBuilder<?> tracks = Stores.keyValueStoreBuilder(
                        new HashStore.Maker(pipeline.name()), Serdes.String(), Serdes.ByteArray())
                .withLoggingEnabled(Map.of(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(SEGMENT_BYTES)));
        CommitHook hook = new CommitHook(pipeline.name() + "-commit");
        Set<StoreBuilder<?>> stores = Set.of(tracks, hook.store());
        return new ProcessorSupplier<>() {
            @Override
            public Processor<byte[], byte[], byte[], Stage.Output> get() {
                return Stage.lazily(context -> new Filtering(pipeline, context, hook));
            }

            @Override
            public Set<StoreBuilder<?>> stores() {
                return stores;
            }
        };
    }
}
