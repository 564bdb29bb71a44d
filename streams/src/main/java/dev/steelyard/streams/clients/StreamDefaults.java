package dev.steelyard.streams.clients;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** A stream's settings, wherever they differ from Kafka's defaults. The user's own always win. */
public final class StreamDefaults {
    public static final int LARGEST_REQUEST = 32 << 20;

    private static final int BATCH_BYTES = 262_144;

    private StreamDefaults() {}

    /** The given settings, and ours where they are silent. */
    public static Map<String, Object> of(Map<String, Object> given) {
        Map<String, Object> all = new HashMap<>(given);
        all.putIfAbsent(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        all.computeIfAbsent(StreamsConfig.STATE_DIR_CONFIG, unset -> stateFolder());
        all.putIfAbsent(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        if (!isExactlyOnce(all)) {
            all.putIfAbsent(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
            all.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, 0);
            // What is done again after a crash; the default is 30 s.
            all.putIfAbsent(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
        }
        // So that only the topics limit the size of a record.
        all.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LARGEST_REQUEST);

        // The system then sizes the socket's buffer. The default holds half a batch, which slows a stream by about 7%.
        all.putIfAbsent(ProducerConfig.SEND_BUFFER_CONFIG, -1);
        // How long the partitions of an instance that is gone for good stand idle; the default is 45 s.
        all.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        all.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
        // A new instance takes its share at once if that is seconds of restoring, and otherwise once it has caught up.
        all.putIfAbsent(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, 1_000_000);
        all.putIfAbsent(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        return all;
    }

    /** Whether the settings ask for transactions. Kafka Streams by default is at least once. */
    public static boolean isExactlyOnce(Map<String, Object> settings) {
        Object guarantee = settings.get(StreamsConfig.PROCESSING_GUARANTEE_CONFIG);
        return StreamsConfig.EXACTLY_ONCE_V2.equals(String.valueOf(guarantee).strip());
    }

    /** The user's settings for the changelog and the repartition topic. */
    public static Map<String, String> ofInternalTopics(StreamsConfig config) {
        Map<String, String> settings = new HashMap<>();
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX)
                .forEach((name, value) -> settings.put(name, value.toString()));
        return settings;
    }

    // Where the XDG specification keeps state. An account with no home to write in is left with Kafka's temporary
    // folder.
    private static @Nullable String stateFolder() {
        String given = Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), "");
        Path home = Path.of(System.getProperty("user.home"));
        if (given.isEmpty() && !Files.isWritable(home)) {
            return null;
        }
        return (given.isEmpty() ? home.resolve(".local/state") : Path.of(given))
                .resolve("steelyard")
                .toString();
    }

    /** A scene is one record of the changelog, and may well be larger than Kafka's default of 1 MB. */
    public static void makeRoomForScenes(Map<String, Object> settings) {
        settings.putIfAbsent(StreamsConfig.topicPrefix(TopicConfig.MAX_MESSAGE_BYTES_CONFIG), 8 << 20);
    }

    /** Lets only committed tracks reach the disk, so that after a crash its files need not be built again. */
    public static void commitToDisk(Map<String, Object> settings) {
        settings.putIfAbsent(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    }

    /** Large batches, but none of more bytes than a topic takes. */
    public static void fitBatches(Map<String, Object> settings, int limit) {
        settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, Math.min(BATCH_BYTES, limit));
    }

    /** Spares each record the check on a repartition topic that has never been used, which has nothing to wait for. */
    public static void skipWaiting(Map<String, Object> settings) {
        settings.putIfAbsent(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    }

    /** Gives the instance a name that lasts as long as its state folder, under which it rejoins its group at once. */
    public static void nameInstance(Map<String, Object> settings, StreamsConfig config) throws IOException {
        Path folder = Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG));
        if (Files.isRegularFile(folder)) {
            throw new IllegalArgumentException("the state folder " + folder + " is a file");
        }
        Files.createDirectories(folder);
        Path file = folder.resolve(config.getString(StreamsConfig.APPLICATION_ID_CONFIG) + ".instance");
        if (!Files.exists(file) || Files.size(file) == 0) {
            Files.writeString(file, UUID.randomUUID().toString());
        }
        settings.putIfAbsent(
                ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, Files.readString(file).strip());
    }
}
