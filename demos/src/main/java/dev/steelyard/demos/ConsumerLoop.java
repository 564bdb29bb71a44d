package dev.steelyard.demos;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensors;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * A plain KafkaConsumer loop, with a belief for each key in a map. Nothing is stored, so each start reads the topic from
 * its beginning. It needs only the filters module and Kafka's client.
 */
public final class ConsumerLoop {
    private ConsumerLoop() {}

    /** Prints the estimates of 100 readings. The arguments are a broker's HOST:PORT and a topic of numbers as text. */
    public static void main(String[] arguments) {
        if (arguments.length != 2) {
            System.err.println("Give a broker's HOST:PORT, and a topic whose values are numbers as text.");
            System.exit(2);
        }
        run(arguments[0], arguments[1], 100, System.out);
    }

    /** The same, for so many readings. */
    public static void run(String broker, String topic, int readings, PrintStream out) {
        var motion = Motions.randomWalk(List.of("temperature"), 0.01);
        var thermometer = Sensors.position(motion, 0.5);
        Filter filter = Filters.kalman().bind(Model.of(motion, Prior.diffuse(), thermometer));
        Map<String, Belief> rooms = new HashMap<>();

        Map<String, Object> settings = Map.of("bootstrap.servers", broker, "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList());
            for (int seen = 0; seen < readings; ) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
                    String room = String.valueOf(record.key());
                    Belief belief = rooms.computeIfAbsent(room, filter::start);
                    try {
                        double reading = Double.parseDouble(String.valueOf(record.value()));
                        filter.observe(belief, Instant.ofEpochMilli(record.timestamp()), thermometer, reading);
                        out.println(room + ": " + belief);
                    } catch (IllegalArgumentException refused) {
                        // A garbled or late reading has changed nothing.
                        out.println(room + ": refused: " + refused.getMessage());
                    }
                    seen++;
                }
            }
        }
    }
}
