package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.state.Stores;

/** A job as a Streams topology. The names of its store and its repartition topic are part of the stored format. */
public final class JobTopology {
    private JobTopology() {}

    /** From the input topic to the other two. The listener hears of each row, perhaps again after a crash. */
    public static Topology of(Plan plan, String input, String output, String rejects, Consumer<Verdict> listener) {
        Serde<byte[]> bytes = Serdes.ByteArray();
        StreamsBuilder builder = new StreamsBuilder();
        // The cache writes a large belief to the changelog once for each commit, not once for each record.
        builder.addStateStore(
                Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(Filtering.STORE), Serdes.String(), bytes)
                        .withCachingEnabled());
        // The default extractor stops the application on a record without a timestamp.
        KStream<byte[], byte[]> records = builder.stream(
                input,
                Consumed.with(bytes, bytes).withTimestampExtractor((record, time) -> Math.max(0, record.timestamp())));
        List<String> key = plan.input().key().stream().map(Field::name).toList();
        boolean rekeyed = !key.isEmpty() && !key.equals(List.of("$key"));
        if (rekeyed) {
            records = records.process(() -> new Rekeying(plan), Named.as("rekey"))
                    .repartition(Repartitioned.with(bytes, bytes).withName("by-key"));
        }
        KStream<byte[], Filtering.Output> outputs =
                records.process(() -> new Filtering(plan, rekeyed, listener), Named.as("filter"), Filtering.STORE);
        outputs.filter((unused, each) -> !each.rejected())
                .mapValues(Filtering.Output::json)
                .to(output, Produced.with(bytes, bytes));
        outputs.filter((unused, each) -> each.rejected())
                .mapValues(Filtering.Output::json)
                .to(rejects, Produced.with(bytes, bytes));
        return builder.build();
    }
}
