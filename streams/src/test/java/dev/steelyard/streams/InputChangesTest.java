package dev.steelyard.streams;

import static dev.steelyard.streams.Kafka.NOW;
import static dev.steelyard.streams.Kafka.client;
import static dev.steelyard.streams.Kafka.create;
import static dev.steelyard.streams.Kafka.read;
import static dev.steelyard.streams.Kafka.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.streams.kafka.FilterStream;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** An input that changes under an application. */
@ExtendWith(Kafka.class)
@Timeout(120)
class InputChangesTest {
    private static final Job JOB = Job.parse(Run.level("time: t"));

    @Test
    void beliefsMoveToAnotherTopicOnlyOnceTheGroupIsDeleted() throws Exception {
        create("north", 1);
        create("south", 1);
        send("north", "a", NOW, "{\"t\": 0, \"y\": 2}");
        send("south", "a", NOW, "{\"t\": 0, \"y\": 4}");
        try (FilterStream stream =
                Kafka.stream(JOB).input("north").output("fleet").start()) {
            read("fleet", 1);
        }
        FilterStream.Builder south = Kafka.stream(JOB).input("south").output("fleet");
        assertThatThrownBy(south::start).isInstanceOf(JobException.class).hasMessageContaining("come from [north]");
        try (Admin admin = Admin.create(client)) {
            admin.deleteConsumerGroups(List.of("steelyard-fleet")).all().get();
        }
        try (FilterStream stream = south.start()) {
            assertThat(read("fleet", 2).get(1).at("/state/x").asDouble()).isCloseTo(3, within(1e-12));
        }
    }

    @Test
    void addedPartitionsStopTheStreamWithoutAdviceToReset() throws Exception {
        create("growing", 1);
        send("growing", "a", NOW, "{\"t\": 0, \"y\": 2}");
        try (FilterStream stream = Kafka.stream(JOB)
                        .input("growing")
                        .setting("metadata.max.age.ms", 200)
                        .start();
                Admin admin = Admin.create(client)) {
            read("growing-estimates", 1);
            admin.createPartitions(Map.of("growing", NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            assertThatThrownBy(stream::await).hasMessageContaining("gained partitions");
        }
    }
}
