package dev.steelyard.streams.internal.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A cluster's topics, with each failure as one clear line. */
public final class Cluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int POLL_MILLIS = 50;

    private final Admin admin;
    private final Object address;

    /** Connects with these client settings. */
    public Cluster(Map<String, Object> settings) throws IOException {
        Map<String, Object> own = new HashMap<>(settings);
        own.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
        own.putIfAbsent(
                CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
                own.get(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG));
        address = settings.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
        try {
            admin = Admin.create(own);
        } catch (KafkaException e) {
            throw failure("cannot connect to " + address, e);
        }
    }

    /** What went wrong, with the innermost cause, which is the one that says why. */
    public static IOException failure(String what, Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return new IOException(what + ": " + Objects.requireNonNullElse(root.getMessage(), root.toString()), error);
    }

    /** A topic's partitions; none if it does not exist. */
    public List<TopicPartition> partitions(String topic) throws IOException {
        return await(admin.describeTopics(List.of(topic)).allTopicNames(), UnknownTopicOrPartitionException.class)
                .stream()
                .flatMap(topics -> topics.values().stream())
                .flatMap(description -> description.partitions().stream())
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    /** Creates a topic if it is missing, and waits until it serves: records sent sooner can be lost. */
    public void ensure(String topic, int partitions) throws IOException {
        if (partitions(topic).isEmpty()) {
            NewTopic wanted = new NewTopic(topic, Optional.of(partitions), Optional.empty());
            await(admin.createTopics(List.of(wanted)).all(), TopicExistsException.class);
        }
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!serves(topic)) {
            if (System.nanoTime() > deadline) {
                throw new IOException("the topic " + topic + " was created, but does not serve");
            }
            pause();
        }
    }

    /** Waits a moment before something is asked again. */
    static void pause() throws IOException {
        try {
            Thread.sleep(POLL_MILLIS);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Keeps the thread's flag, and gives an exception that callers already handle. */
    public static IOException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IOException("interrupted", cause);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private boolean serves(String topic) throws IOException {
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        partitions(topic).forEach(partition -> ends.put(partition, OffsetSpec.latest()));
        return !ends.isEmpty()
                && await(admin.listOffsets(ends).all(), UnknownTopicOrPartitionException.class)
                        .isPresent();
    }

    private <T> Optional<T> await(KafkaFuture<T> answer, Class<? extends KafkaException> harmless) throws IOException {
        try {
            return Optional.ofNullable(answer.get());
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (harmless.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw e.getCause() instanceof TimeoutException
                    ? new IOException("no broker answers at " + address, e)
                    : failure("the broker at " + address + " refused", e);
        }
    }
}
