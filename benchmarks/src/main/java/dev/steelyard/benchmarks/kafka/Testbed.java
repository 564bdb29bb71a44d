package dev.steelyard.benchmarks.kafka;

import dev.steelyard.streams.Job;
import dev.steelyard.streams.clients.Cluster;
import dev.steelyard.streams.clients.StreamDefaults;
import dev.steelyard.streams.kafka.EmbeddedBroker;
import dev.steelyard.streams.kafka.FilterStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** A broker, the job that is measured on it, and the peer: a topology that only passes bytes through. */
final class Testbed implements AutoCloseable {
    static final String KALMAN = "kalman";
    /** What follows the filter's type, for a job with each kind of alert. */
    static final String ALERTS = """

            alerts:
              east: {when: x > 90}
              shifted: {change: {falseAlarmEvery: 10000}}
              quiet: {silence: 300}
            """;

    private static final String JOB = """
            input: {time: t}
            motion: {type: constant-velocity, axes: [x, y], q: 0.5}
            sensors:
              gps: {type: direct, fields: [x, y], sd: 2}
            prior: {mean: 0, sd: [10, 10, 1, 1]}
            filter:
              particles: 1000
              type: %s
            """;

    final Path folder = Files.createTempDirectory("steelyard-bench");
    private final EmbeddedBroker broker = EmbeddedBroker.start(0);
    private final Map<String, Object> client;
    private final SplittableRandom random = new SplittableRandom(1);

    Testbed() throws IOException {
        client = Map.of("bootstrap.servers", broker.bootstrapServer());
    }

    String address() {
        return broker.bootstrapServer();
    }

    /** Makes sure of a topic, with one partition if it is new. */
    void create(String topic) throws IOException {
        create(topic, 1);
    }

    void create(String topic, int partitions) throws IOException {
        try (Cluster cluster = new Cluster(client)) {
            cluster.ensure(topic, partitions);
        }
    }

    KafkaProducer<String, String> producer(int lingerMillis) {
        return new KafkaProducer<>(
                Map.of("bootstrap.servers", address(), "linger.ms", lingerMillis, "batch.size", 262_144),
                new StringSerializer(),
                new StringSerializer());
    }

    /** Of committed records, from the topic's start. */
    KafkaConsumer<String, String> consumer(String topic) {
        Map<String, Object> settings = new HashMap<>(client);
        settings.putAll(Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest"));
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
        return consumer;
    }

    /** The keys take turns, and each is read once a second. */
    ProducerRecord<String, String> fix(String topic, long number, int keys) {
        String json = "{\"t\":" + number / keys + ",\"x\":" + 2 * random.nextGaussian() + ",\"y\":"
                + 2 * random.nextGaussian() + "}";
        return new ProducerRecord<>(topic, "unit" + number % keys, json);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a record that is lost shows as a run that never ends
    void fill(String topic, long first, long records, int keys) throws IOException {
        create(topic);
        try (KafkaProducer<String, String> producer = producer(20)) {
            for (long number = first; number < first + records; number++) {
                producer.send(fix(topic, number, keys));
            }
        }
    }

    FilterStream.Builder job(String filter, String input, String output) {
        return job(address(), folder.toString(), filter, input, output);
    }

    static FilterStream.Builder job(String address, String folder, String filter, String input, String output) {
        return FilterStream.of(Job.parse(JOB.formatted(filter)), address)
                .input(input)
                .output(output)
                .setting("state.dir", folder);
    }

    /** With the same settings as the job. */
    AutoCloseable passThrough(String input, String output, UnaryOperator<byte[]> change) throws IOException {
        create(output);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(input, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .mapValues(change::apply)
                .to(output, Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        Map<String, Object> settings = StreamDefaults.of(client);
        StreamDefaults.fitBatches(settings, Integer.MAX_VALUE);
        settings.put("application.id", output);
        settings.put("state.dir", folder.toString());
        KafkaStreams streams = new KafkaStreams(builder.build(), new StreamsConfig(settings));
        streams.start();
        return () ->
                streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }

    /** A JVM with these options. Its arguments are the broker's address, the state folder, and any others. */
    Process launch(Class<?> main, List<String> options, String... others) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-D" + KafkaTable.LOG_LEVEL + "=error", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(main.getName(), address(), folder.toString()));
        command.addAll(List.of(others));
        return new ProcessBuilder(command).inheritIO().start();
    }

    /** Frees the disk of a finished run's topics. */
    void drop(String output) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(client)) {
            admin.deleteTopics(admin.listTopics().names().get().stream()
                            .filter(topic -> topic.contains(output))
                            .toList())
                    .all()
                    .get();
        }
    }

    @Override
    public void close() throws IOException {
        broker.close();
        Utils.delete(folder.toFile());
    }
}
