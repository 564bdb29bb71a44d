package dev.steelyard.streams.kafka;

import dev.steelyard.streams.Job;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.kafka.Cluster;
import dev.steelyard.streams.internal.kafka.JobTopology;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/**
 * A job running on Kafka Streams: JSON readings in, estimates and rejections out, exactly once, with one belief for
 * each key in a changelogged store. Started again under the same application id, it goes on where it left off.
 */
public final class FilterStream implements AutoCloseable {
    private static final Duration CLOSING = Duration.ofSeconds(30);
    private static final int BATCH_BYTES = 262_144;

    private final KafkaStreams streams;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Throwable failure;

    private FilterStream(KafkaStreams streams) {
        this.streams = streams;
        streams.setUncaughtExceptionHandler(error -> {
            failure = error;
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.setStateListener((state, before) -> {
            if (state.hasCompletedShutdown()) {
                ended.countDown();
            }
        });
        streams.start();
    }

    /** The options of a job on this input topic. */
    public static Builder of(Job job, String bootstrapServer, String input) {
        return new Builder(
                Plan.of(job),
                input,
                input + "-estimates",
                input + "-rejects",
                Map.of(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServer),
                rejection -> {});
    }

    /** Waits until it is closed. If it stops for any other reason, that is thrown. */
    public void await() throws IOException {
        try {
            ended.await();
        } catch (InterruptedException e) {
            throw Cluster.interrupted(e);
        }
        Throwable cause = failure;
        if (cause != null) {
            throw Cluster.failure("the stream stopped", cause);
        }
    }

    /** Commits and stops. It leaves its group, so that the next instance need not wait for it. */
    @Override
    public void close() {
        streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(CLOSING));
    }

    /** The options of a stream. Immutable. */
    public static final class Builder {
        private final Plan plan;
        private final String input;
        private final String output;
        private final String rejects;
        private final Map<String, Object> settings;
        private final Consumer<String> onRejection;

        private Builder(
                Plan plan,
                String input,
                String output,
                String rejects,
                Map<String, Object> settings,
                Consumer<String> onRejection) {
            this.plan = plan;
            this.input = input;
            this.output = output;
            this.rejects = rejects;
            this.settings = settings;
            this.onRejection = onRejection;
        }

        /** The topic of estimates; by default INPUT-estimates. */
        public Builder output(String topic) {
            return new Builder(plan, input, topic, rejects, settings, onRejection);
        }

        /** The topic of rejected records; by default INPUT-rejects. */
        public Builder rejects(String topic) {
            return new Builder(plan, input, output, topic, settings, onRejection);
        }

        /** Any Kafka Streams or client setting. The application.id is by default steelyard-OUTPUT. */
        public Builder setting(String name, Object value) {
            Map<String, Object> changed = new HashMap<>(settings);
            changed.put(name, value);
            return new Builder(plan, input, output, rejects, changed, onRejection);
        }

        /** Is told each rejected record's origin and cause, on a stream thread. After a crash it may be told again. */
        public Builder onRejection(Consumer<String> listener) {
            return new Builder(plan, input, output, rejects, settings, listener);
        }

        /** Creates the output and rejects topics if they are missing, and starts. A new application reads from the start. */
        public FilterStream start() throws IOException {
            if (input.equals(output) || input.equals(rejects)) {
                throw new IllegalArgumentException("the stream would read its own output: " + input + " is used twice");
            }
            try (Cluster cluster = new Cluster(settings)) {
                int partitions = cluster.partitions(input).size();
                if (partitions == 0) {
                    throw new IOException("the input topic " + input + " does not exist");
                }
                cluster.ensure(output, partitions);
                cluster.ensure(rejects, partitions);
            }
            try {
                return new FilterStream(
                        new KafkaStreams(JobTopology.of(plan, input, output, rejects, this::report), config()));
            } catch (KafkaException e) {
                throw Cluster.failure("the stream cannot start", e);
            }
        }

        private void report(Verdict verdict) {
            if (verdict instanceof Verdict.Rejection rejection) {
                onRejection.accept(rejection.toString());
            }
        }

        private StreamsConfig config() {
            Map<String, Object> all = new HashMap<>(settings);
            all.putIfAbsent(StreamsConfig.APPLICATION_ID_CONFIG, "steelyard-" + output);
            all.putIfAbsent(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
            all.putIfAbsent(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
            all.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, BATCH_BYTES);
            return new StreamsConfig(all);
        }
    }
}
