package dev.steelyard.streams;

import static dev.steelyard.streams.Kafka.NOW;
import static dev.steelyard.streams.Kafka.create;
import static dev.steelyard.streams.Kafka.read;
import static dev.steelyard.streams.Kafka.records;
import static dev.steelyard.streams.Kafka.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steelyard.streams.kafka.FilterStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes wait for the commit. All readings are at one time and as noisy as each other, so an estimate is their mean. */
@ExtendWith(Kafka.class)
@Timeout(120)
class ChangelogTest {
    private static final Job JOB = Job.parse(Run.level("time: t"));

    // Without transactions the estimates show before any commit, and closing makes the only one.
    @Test
    void aCommitWritesEachKeyOnce() throws Exception {
        create("once", 1);
        for (int i = 0; i < 20; i++) {
            send("once", i % 2 == 0 ? "a" : "b", NOW, reading(i));
        }
        filter(uncommitted("once"), "once", 20);
        records("once-app-tracks-changelog", 2);
        send("once", "a", NOW, reading(20));
        assertThat(filter(uncommitted("once"), "once", 21)).isCloseTo(10, within(1e-12));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1 << 20})
    void theCachesSizeLosesNothing(int bytes) throws Exception {
        String topic = "cache" + bytes;
        create(topic, 1);
        for (int sent = 3; sent <= 9; sent += 3) {
            for (int i = sent - 3; i < sent; i++) {
                send(topic, "a", NOW, reading(i));
            }
            var stream = Kafka.stream(JOB).input(topic).setting("statestore.cache.max.bytes", bytes);
            assertThat(filter(stream, topic, sent)).isCloseTo((sent - 1) / 2.0, within(1e-12));
        }
    }

    @Test
    void aTombstoneTakesBothTheStoredTrackAndTheOneThatWaits() throws Exception {
        create("gone", 1);
        send("gone", "a", NOW, reading(100));
        filter(uncommitted("gone"), "gone", 1);
        send("gone", "a", NOW, reading(200));
        send("gone", "a", NOW, null);
        send("gone", "b", NOW, reading(0));
        filter(uncommitted("gone"), "gone", 3);
        send("gone", "a", NOW, reading(7));
        assertThat(filter(uncommitted("gone"), "gone", 4)).isEqualTo(7);
    }

    private static FilterStream.Builder uncommitted(String topic) throws IOException {
        return Kafka.stream(JOB)
                .input(topic)
                .setting("application.id", topic + "-app")
                .atLeastOnce()
                .setting("commit.interval.ms", 3_600_000);
    }

    /** Runs until there are so many estimates, and returns the last. */
    private static double filter(FilterStream.Builder builder, String topic, int count) throws IOException {
        try (FilterStream stream = builder.start()) {
            JsonNode last = read(topic + "-estimates", count).get(count - 1);
            return last.at("/state/x").asDouble();
        }
    }

    private static String reading(int value) {
        return "{\"t\": 0, \"y\": " + value + "}";
    }
}
