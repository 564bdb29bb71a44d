package dev.steelyard.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.streams.internal.kafka.Cluster;
import dev.steelyard.streams.internal.kafka.Receiver;
import dev.steelyard.streams.internal.kafka.Sender;
import dev.steelyard.streams.internal.rows.DecimalMark;
import dev.steelyard.streams.kafka.EmbeddedBroker;
import dev.steelyard.streams.kafka.FilterStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class KafkaTest {
    private static final long NOW = System.currentTimeMillis();
    private static EmbeddedBroker broker;
    private static Map<String, Object> client;
    private static KafkaProducer<String, String> producer;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker() throws IOException {
        broker = EmbeddedBroker.start(0);
        client = Map.of("bootstrap.servers", broker.bootstrapServer());
        producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
    }

    @AfterAll
    static void stopBroker() throws IOException {
        producer.close();
        broker.close();
    }

    // A key's rows arrive under one key in the first half and another in the second, on other partitions.
    @ParameterizedTest
    @ValueSource(strings = {"noise-learning", "particle"})
    void aStreamGivesAFilesNumbersAcrossARestart(String filter) throws Exception {
        String job = Run.level("key: id, time: t") + "filter: {particles: 100, type: " + filter + "}";
        byte[] file = SummaryTest.simulate(job, 5, 8, true);
        List<String> rows = new String(file, UTF_8).lines().toList();
        create(filter, 3);
        List<JsonNode> estimates = List.of();
        for (int half = 0; half < 2; half++) {
            for (int i = 20 * half; i < 20 * half + 20; i++) {
                send(filter, "gateway " + (i + half) % 5, NOW, rows.get(i));
            }
            try (FilterStream stream = start(job, filter)) {
                estimates = read(filter + "-estimates", 20 * half + 20);
            }
        }
        assertThat(estimates)
                .containsExactlyInAnyOrderElementsOf(Run.of(job, file).estimates());
    }

    // The window's rows are part of the stored track, so the late row is put in its place after a restart.
    @Test
    void aPairRewindsAcrossARestart() throws Exception {
        String job =
                "input: {key: id, time: t, late: rewind, window: 9}\npair: {type: gamma-poisson, fields: y, forgetting: 0.5}";
        List<String> rows = List.of(row(1), row(5), row(3).replace("1}", "7}"), row(6));
        create("pair", 1);
        List<JsonNode> estimates = List.of();
        for (int sent = 2; sent <= 4; sent += 2) {
            send("pair", "a", NOW, rows.get(sent - 2));
            send("pair", "a", NOW, rows.get(sent - 1));
            try (FilterStream stream = start(job, "pair")) {
                estimates = read("pair-estimates", sent);
            }
        }
        assertThat(estimates).isEqualTo(Run.of(job, String.join("¶", rows)).estimates());
        assertThat(estimates.get(3).at("/posterior/shape").asDouble()).isEqualTo(1.5 / 8 + 7 / 4.0 + 1 / 2.0 + 1);
    }

    // The job's own clock never moves, so only being freed can make the idle key start afresh.
    @Test
    void keysThatAreIdleInRecordTimeAreFreed() throws Exception {
        create("idle", 1);
        long start = NOW - 3_600_000;
        send("idle", "a", start, "{\"t\": 0, \"y\": 0}");
        for (int minute = 0; minute < 6; minute++) {
            send("idle", "b", start + 60_000 * minute, "{\"t\": 0, \"y\": 0}");
        }
        try (FilterStream stream = start(Run.level("time: t, expire: 100"), "idle")) {
            read("idle-estimates", 7);
            send("idle", "a", start + 300_000, "{\"t\": 0, \"y\": 7}");
            send("idle", "b", start + 300_000, "{\"t\": 0, \"y\": 7}");
            List<JsonNode> estimates = read("idle-estimates", 9);
            assertThat(estimates.get(7).at("/state/x").asDouble()).isEqualTo(7);
            assertThat(estimates.get(8).at("/state/x").asDouble()).isCloseTo(1, within(1e-12));
        }
    }

    @Test
    void aRejectionNamesTheInputRecordEvenAfterRekeying() throws Exception {
        create("bad", 1);
        List<String> rows = List.of(row(NOW), "not JSON", row(NOW - 1), row(NOW + 60_001), "{}", row(NOW + 60_000));
        for (String row : rows) {
            send("bad", null, NOW, row);
        }
        try (FilterStream stream = start(Run.level("key: id, time: t, timeUnit: ms, ahead: 60"), "bad")) {
            assertThat(read("bad-estimates", 2))
                    .extracting(each -> each.get("time").asLong())
                    .containsExactly(NOW, NOW + 60_000);
            List<JsonNode> rejects = read("bad-rejects", 4);
            assertThat(rejects)
                    .extracting(each -> each.get("topic").asText() + " " + each.get("partition") + " "
                            + each.get("offset") + " " + each.get("status").asText())
                    .containsExactly("bad 0 1 invalid", "bad 0 2 late", "bad 0 3 invalid", "bad 0 4 invalid");
            assertThat(rejects).extracting(each -> each.get("row").asText()).isEqualTo(rows.subList(1, 5));
            assertThat(rejects.get(2).toString()).contains("ahead of the record's timestamp");
        }
    }

    // Two seconds on, the prediction has variance 3, so a reading of 4 moves it from 0 to 3.
    @ParameterizedTest
    @ValueSource(strings = {"", "key: [$topic, $key], time: $timestamp"})
    void theRecordGivesTheKeyAndTheTime(String input) throws Exception {
        String topic = input.isEmpty() ? "implied" : "named";
        create(topic, 1);
        send(topic, "a", NOW, "{\"y\": 0}");
        send(topic, "b", NOW, "{\"y\": 9}");
        send(topic, "a", NOW + 2000, "{\"y\": 4}");
        try (FilterStream stream = start(Run.level(input), topic)) {
            JsonNode last = read(topic + "-estimates", 3).get(2);
            assertThat(last.get("key").asText()).isEqualTo(input.isEmpty() ? "a" : "named/a");
            assertThat(last.get("time").asLong()).isEqualTo(NOW + 2000);
            assertThat(last.at("/state/x").asDouble()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"$key", "id"})
    void aTombstoneForgetsItsKey(String key) throws Exception {
        String topic = "forget-" + key.replace("$", "");
        create(topic, 2);
        send(topic, "a", NOW, row(5));
        send(topic, "a", NOW, null);
        send(topic, "a", NOW, "{\"id\": \"a\", \"t\": 0, \"y\": 7}");
        try (FilterStream stream = start(Run.level("time: t, key: " + key), topic)) {
            assertThat(read(topic + "-estimates", 2))
                    .extracting(each -> each.at("/state/x").asDouble())
                    .containsExactly(1.0, 7.0);
        }
    }

    @Test
    void anotherLayoutStopsTheStreamAndLosesNothing() throws Exception {
        String job = Run.level("time: t");
        create("layout", 1);
        send("layout", "a", NOW, row(0));
        try (FilterStream stream = start(job, "layout")) {
            read("layout-estimates", 1);
        }
        send("layout", "a", NOW, row(1));
        try (FilterStream stream = start(job.replace("states: x", "states: z"), "layout")) {
            assertThatThrownBy(stream::await).hasMessageContainingAll("key \"a\"", "[x]", "[z]", "new application id");
        }
        try (FilterStream stream = start(job.replace("q: 1", "q: 2"), "layout")) {
            assertThat(read("layout-estimates", 2).get(1).at("/covariance/0/0").asDouble())
                    .isEqualTo(0.75);
        }
    }

    @Test
    void aLineThatLacksItsKeyJoinsNoTrack() throws Exception {
        create("keyless", 1);
        var file = new ByteArrayInputStream(row(0).getBytes(UTF_8));
        new Sender("-", file, "ID", DecimalMark.Setting.UNSAID).send(client, "keyless", unsent -> {});
        try (FilterStream stream = start(Run.level(""), "keyless")) {
            assertThat(read("keyless-rejects", 1).get(0).toString()).contains("the record has no key");
        }
    }

    @Test
    void theInputMustExistAndNotBeTheOutput() {
        var builder = FilterStream.of(Job.parse(Run.level("")), broker.bootstrapServer(), "absent");
        assertThatThrownBy(builder::start).hasMessage("the input topic absent does not exist");
        assertThatThrownBy(builder.output("absent")::start).hasMessageContaining("its own output");
    }

    private static String row(long time) {
        return "{\"id\": \"a\", \"t\": " + time + ", \"y\": 1}";
    }

    private static void create(String topic, int partitions) throws IOException {
        try (Cluster cluster = new Cluster(client)) {
            cluster.ensure(topic, partitions);
        }
    }

    private static void send(String topic, String key, long timestamp, String value) throws Exception {
        producer.send(new ProducerRecord<>(topic, null, timestamp, key, value)).get();
    }

    // Each start has a new folder, so that all it knows comes from the changelog. A failed stream holds its
    // partitions until its session ends, so that is short.
    private FilterStream start(String job, String topic) throws IOException {
        return FilterStream.of(Job.parse(job), broker.bootstrapServer(), topic)
                .setting("state.dir", Files.createTempDirectory(folder, "state").toString())
                .setting("session.timeout.ms", 6000)
                .setting("heartbeat.interval.ms", 500)
                .start();
    }

    private static List<JsonNode> read(String topic, int count) throws IOException {
        var bytes = new ByteArrayOutputStream();
        new Receiver(topic, true, count, Duration.ofSeconds(60)).copyTo(client, bytes, notice -> {});
        List<JsonNode> values = Run.lines(bytes);
        assertThat(values).hasSize(count);
        return values;
    }
}
