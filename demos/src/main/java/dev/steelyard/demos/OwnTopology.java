package dev.steelyard.demos;

import dev.steelyard.streams.Job;
import dev.steelyard.streams.kafka.Estimate;
import dev.steelyard.streams.kafka.FilterSerdes;
import dev.steelyard.streams.kafka.FilterStep;
import dev.steelyard.streams.kafka.RewindingClients;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;

/** A filter as one step of a Kafka Streams topology of your own, which raises an alarm when a boat is surely speeding. */
public final class OwnTopology {
    private static final double SPEED_LIMIT = 5;
    private static final Job JOB = Job.parse("""
            input: {time: t}
            motion: {type: constant-velocity, axes: [x], q: 0.1}
            sensors:
              gps: {type: direct, fields: [x], sd: 3}
            """);

    private OwnTopology() {}

    /** Reads "fixes", as in {"t": 0, "x": 1.5} under a boat's name, and writes "speeding" and "unusable". */
    public static Topology topology() {
        Serde<String> text = Serdes.String();
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> fixes = builder.stream("fixes", Consumed.with(text, text));

        FilterStep boats = FilterStep.of("boats", JOB, fixes);
        boats.estimates()
                .filter((boat, estimate) -> isSpeeding(estimate))
                .to("speeding", Produced.with(text, FilterSerdes.estimates()));
        boats.rejections().to("unusable", Produced.with(text, text));
        return builder.build();
    }

    /** Runs until it is stopped. The argument is a broker's HOST:PORT, where the three topics must exist. */
    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            System.err.println("Give a broker's HOST:PORT. It must have the topics fixes, speeding and unusable.");
            System.exit(2);
        }
        KafkaStreams streams = new KafkaStreams(
                topology(),
                new StreamsConfig(Map.of(
                        "bootstrap.servers",
                        arguments[0],
                        "application.id",
                        "speed-alarm",
                        "default.client.supplier",
                        RewindingClients.class.getName(),
                        "processing.guarantee",
                        "exactly_once_v2")));
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
    }

    private static boolean isSpeeding(Estimate estimate) {
        return Math.abs(estimate.mean("x_rate")) - 2 * estimate.sd("x_rate") > SPEED_LIMIT;
    }
}
