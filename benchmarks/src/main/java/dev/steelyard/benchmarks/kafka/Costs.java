package dev.steelyard.benchmarks.kafka;

import dev.steelyard.streams.kafka.FilterStream;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * What alerts and queries take from the rate. A shared machine drifts by more than that within seconds, so two running
 * streams take many short turns.
 */
public final class Costs {
    private static final String INPUT = "costs";
    private static final String PLAIN = "costs-plain";
    private static final String ALERTING = "costs-alerting";
    private static final int KEYS = 100_000;
    private static final int RECORDS = 16_000_000;
    private static final int ROUNDS = 160;
    private static final int WARMING_ROUNDS = 20;
    private static final int WARMING_QUERIES = 30_000;
    private static final int UNTIMED_IN_TURN = 6000;
    private static final int TIMED_IN_TURN = 30_000;

    // The application that must wait.
    private static volatile String held = "";

    /** Stops a stream from reading while it is the other's turn. */
    public static final class Turns implements ConsumerInterceptor<byte[], byte[]> {
        private String application = "";

        @Override
        public void configure(Map<String, ?> settings) {
            application = String.valueOf(settings.get("group.id"));
        }

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            while (held.equals(application)) {
                LockSupport.parkNanos(1_000_000);
            }
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void close() {}
    }

    private Costs() {}

    /** Prints the table. */
    static void of(Testbed testbed) throws Exception {
        testbed.fill(INPUT, 0, RECORDS, KEYS);
        MeterRegistry plain = new SimpleMeterRegistry();
        MeterRegistry alerting = new SimpleMeterRegistry();
        try (FilterStream stream =
                        start(testbed.job(Testbed.KALMAN, INPUT, PLAIN).http("0"), PLAIN, plain);
                FilterStream unused =
                        start(testbed.job(Testbed.KALMAN + Testbed.ALERTS, INPUT, ALERTING), ALERTING, alerting);
                AutoCloseable release = () -> held = "") {
            Throughput.ofNext(plain, 2 * KEYS);
            QueryLoad load = new QueryLoad(stream.httpAddress().orElseThrow(), KEYS);
            load.ask(WARMING_QUERIES);
            Map<String, Callable<Double>> cases = new LinkedHashMap<>();
            cases.put("Kalman, 100,000 keys", () -> turn(plain, ALERTING));
            cases.put("with three alerts", () -> turn(alerting, PLAIN));
            cases.put("with 100 queries a second", () -> load.during(() -> turn(plain, ALERTING)));
            Shares.print(cases, WARMING_ROUNDS, ROUNDS);
        }
        testbed.drop(INPUT);
    }

    private static FilterStream start(FilterStream.Builder job, String application, MeterRegistry meters)
            throws IOException {
        return job.setting("application.id", application)
                .setting("main.consumer.interceptor.classes", Turns.class.getName())
                .metrics(meters)
                .start();
    }

    // The first records go untimed, while the other stream comes to rest and this one commits what it had left.
    private static double turn(MeterRegistry meters, String other) throws InterruptedException {
        held = other;
        Throughput.ofNext(meters, UNTIMED_IN_TURN);
        return Throughput.ofNext(meters, TIMED_IN_TURN);
    }
}
