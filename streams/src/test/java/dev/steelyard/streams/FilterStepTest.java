package dev.steelyard.streams;

import static dev.steelyard.streams.Kafka.NOW;
import static dev.steelyard.streams.Kafka.create;
import static dev.steelyard.streams.Kafka.read;
import static dev.steelyard.streams.Kafka.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.streams.kafka.FilterSerdes;
import dev.steelyard.streams.kafka.FilterStep;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Kafka.class)
@Timeout(120)
class FilterStepTest {
    // At one time each step gives running means: 2 and 4 of the readings, and then 2 and 3 of those.
    @Test
    void oneStepReadsAnothersEstimates() throws Exception {
        create("chain", 1);
        create("chained", 1);
        send("chain", "a", NOW, "{\"y\": 2}");
        send("chain", "a", NOW, "{\"y\": 6}");
        StreamsBuilder builder = new StreamsBuilder();
        var readings = builder.stream("chain", Consumed.with(Serdes.String(), Serdes.String()));
        FilterStep first = FilterStep.of("first", Job.parse(Run.level("")), readings);
        FilterStep.of("second", Job.parse(Run.level("").replace("fields: y", "fields: state.x")), first.estimates())
                .estimates()
                .to("chained", Produced.with(Serdes.String(), FilterSerdes.estimates()));
        Properties settings = new Properties();
        settings.putAll(Kafka.client);
        settings.put("application.id", "chain");
        settings.put("state.dir", Kafka.folder().toString());
        try (KafkaStreams streams = new KafkaStreams(builder.build(), settings)) {
            streams.start();
            assertThat(read("chained", 2).get(1).at("/state/x").asDouble()).isCloseTo(3, within(1e-12));
        }
    }
}
