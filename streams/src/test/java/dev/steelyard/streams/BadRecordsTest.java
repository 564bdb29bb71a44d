package dev.steelyard.streams;

import static dev.steelyard.streams.Kafka.NOW;
import static dev.steelyard.streams.Kafka.bytes;
import static dev.steelyard.streams.Kafka.create;
import static dev.steelyard.streams.Kafka.read;
import static dev.steelyard.streams.Kafka.send;
import static dev.steelyard.streams.Kafka.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No record stops a stream or harms another key. */
@ExtendWith(Kafka.class)
@Timeout(120)
class BadRecordsTest {
    private static final String GOOD = "{\"id\": \"good\", \"t\": %d, \"y\": %<d}";

    private record Bad(byte[] key, long timestamp, byte[] value, String cause) {
        Bad(String key, String value, String cause) {
            this(bytes(key), NOW, bytes(value), cause);
        }
    }

    private static List<Bad> badRecords(boolean keyedByField) {
        String huge = "k".repeat(500_000);
        byte[] noise = new byte[1_000_000];
        new Random(1).nextBytes(noise);
        String row = "{\"id\": \"a\", \"t\": %s, \"y\": %s}";
        return List.of(
                new Bad(bytes("a"), NOW, noise, "JSON"),
                new Bad("a", "\u0001".repeat(1_000_000), "JSON"),
                new Bad("a", "", "not a JSON object"),
                new Bad(null, null, "no value"),
                new Bad(null, "{\"t\": 0, \"y\": 1}", keyedByField ? "id, is missing" : "has no key"),
                new Bad(huge, "{\"id\": \"" + huge + "\", \"t\": 0}", "longer than the limit"),
                new Bad("a", "{\"z\": " + "[".repeat(100_000), "100 levels of nesting"),
                new Bad("a", row.formatted(0, "[1]"), "y is an object or a list"),
                new Bad("a", row.formatted(0, true), "not a finite number"),
                new Bad("a", row.formatted(0, "1e999"), "not a finite number"),
                new Bad("a", row.formatted("\"3000-01-01\"", 1), "ahead of the record's timestamp"),
                new Bad(bytes("a"), 100 * NOW, bytes(row.formatted(0, 1)), "in the future"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachIsRejectedWithItsCauseItsOriginAndItsOwnBytes(boolean keyedByField) throws Exception {
        String topic = "hostile-" + keyedByField;
        create(topic, 1, Map.of("message.timestamp.after.max.ms", "" + Long.MAX_VALUE));
        List<Bad> bad = badRecords(keyedByField);
        List<String> good = new ArrayList<>();
        for (Bad each : bad) {
            send(new ProducerRecord<>(topic, null, each.timestamp, each.key, each.value));
            good.add(GOOD.formatted(good.size()));
            send(topic, "good", NOW, good.get(good.size() - 1));
        }
        send(topic, "k".repeat(1_048_000), NOW, null);
        good.add(GOOD.formatted(99));
        // Hours ahead: the changelog and the output would refuse this timestamp.
        send(topic, "good", NOW + 7_200_000, good.get(good.size() - 1));
        var meters = new SimpleMeterRegistry();
        Job job = Job.parse(Run.level(keyedByField ? "key: id, time: t" : "time: t"));
        try (var stream = Kafka.stream(job).input(topic).metrics(meters).start()) {
            assertThat(read(topic + "-estimates", good.size()))
                    .isEqualTo(Run.of(Run.level("key: id, time: t"), String.join("¶", good))
                            .estimates());
            // The huge tombstone cannot be repartitioned, and otherwise has nothing to delete.
            var rejects = new TreeMap<Integer, ConsumerRecord<byte[], byte[]>>();
            for (var reject : Kafka.records(topic + "-rejects", bad.size() + (keyedByField ? 1 : 0))) {
                rejects.put(Run.JSON.readTree(reject.value()).get("offset").asInt(), reject);
            }
            for (int i = 0; i < bad.size(); i++) {
                assertTells(rejects.get(2 * i), bad.get(i), topic);
            }
            assertThat(Stream.of("format", "key", "reading", "time")
                            .map(cause -> meters.get("steelyard.rejects")
                                    .tag("cause", cause)
                                    .counter()
                                    .count()))
                    .containsExactly(5.0, 2.0, 3.0, 2.0);
            assertThat(meters.get("steelyard.keys").gauge().value()).isEqualTo(1);
        }
    }

    private static void assertTells(ConsumerRecord<byte[], byte[]> reject, Bad bad, String topic) throws IOException {
        JsonNode json = Run.JSON.readTree(reject.value());
        assertThat(json.get("cause").asText()).contains(bad.cause);
        assertThat(json.get("topic").asText()).isEqualTo(topic);
        byte[] value = json.has("base64")
                ? json.get("base64").binaryValue()
                : bytes(json.get("row").asText());
        assertThat(Arrays.equals(value, bad.value == null ? new byte[0] : bad.value))
                .as(bad.cause)
                .isTrue();
        assertThat(Arrays.equals(reject.key(), bad.key)).as(bad.cause).isTrue();
    }

    // The padding is harmless, but is kept with the time, and so would be too large for each topic in turn.
    @ParameterizedTest
    @CsvSource({
        "'', 1500000, the changelog",
        "'', 20000, the output topic",
        "'key: id,', 1500000, the repartition topic"
    })
    void aRecordThatWouldGiveTooLargeAOneIsRejected(String key, int padding, String cause) throws Exception {
        String topic = cause.replace(' ', '-');
        create(topic, 1, Map.of("max.message.bytes", "2000000"));
        create(topic + "-estimates", 1, Map.of("max.message.bytes", "10000"));
        create(topic + "-rejects", 1, Map.of("max.message.bytes", "10000"));
        send(topic, "good", NOW, "{\"id\": \"good\", \"y\": 9, \"t\": \"5" + " ".repeat(padding) + "\"}");
        send(topic, "good", NOW, GOOD.formatted(1));
        try (var stream = start(Run.level(key + "time: t"), topic)) {
            assertThat(read(topic + "-estimates", 1).get(0).at("/state/x").asDouble())
                    .isEqualTo(1);
            JsonNode reject = read(topic + "-rejects", 1).get(0);
            assertThat(reject.get("cause").asText()).contains(cause, "max.message.bytes");
            assertThat(reject.get("truncated").asBoolean()).isTrue();
        }
    }

    /** A sensor whose own code fails on a negative state. */
    public static final class Fragile implements Supplier<Sensor> {
        @Override
        public Sensor get() {
            return Sensors.gaussian(
                    List.of("y"),
                    (state, reading, into) -> {
                        if (state[0] < -1) {
                            throw new ArithmeticException("too cold");
                        }
                        into[0] = state[0];
                    },
                    new double[][] {{1}});
        }
    }

    @Test
    void aModelThatThrowsRejectsItsRecord() throws Exception {
        create("fragile", 1);
        send("fragile", "a", NOW, "{\"y\": -8}");
        send("fragile", "a", NOW, "{\"y\": -8}");
        send("fragile", "b", NOW, "{\"y\": 8}");
        String job = Run.level("").replace("direct", "class, class: " + Fragile.class.getName())
                + "prior: {mean: 0, sd: 1}\nfilter: {type: extended}";
        try (var stream = start(job, "fragile")) {
            assertThat(read("fragile-estimates", 2).get(1).at("/state/x").asDouble())
                    .isCloseTo(4, within(1e-6));
            assertThat(read("fragile-rejects", 1).get(0).get("cause").asText())
                    .contains("the model failed", "too cold");
        }
    }

    // 100,000 particles hold a weight and a state each: 1.6 MB.
    @Test
    void aBeliefTooLargeForTheBrokerIsRefusedAtTheStart() throws Exception {
        create("large", 1);
        send("large", "a", NOW, "{\"y\": 1}");
        var builder = Kafka.stream(Job.parse(Run.level("") + "filter: {type: particle, particles: 100000}"))
                .input("large");
        assertThatThrownBy(builder::start)
                .isInstanceOf(JobException.class)
                .hasMessageMatching("a belief of this job takes 160\\d{4} bytes.*topic.max.message.bytes.*");
        try (var stream = builder.setting("topic.max.message.bytes", "2000000").start()) {
            assertThat(read("large-estimates", 1).get(0).get("status").asText()).isEqualTo("updated");
        }
    }
}
