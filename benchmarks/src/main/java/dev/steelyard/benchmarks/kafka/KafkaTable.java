package dev.steelyard.benchmarks.kafka;

import dev.steelyard.streams.kafka.FilterStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Prints the manual's Kafka figures. The broker, the stream and the measuring share one process and its cores. */
public final class KafkaTable {
    static final String LOG_LEVEL = "org.slf4j.simpleLogger.defaultLogLevel";
    private static final int FEW_KEYS = 1000;
    private static final int[] KEY_COUNTS = {FEW_KEYS, 100_000, 1_000_000};
    private static final int ESTIMATE_BYTES = 540;
    private static final int LEAST_WARMING = 100_000;

    private KafkaTable() {}

    /**
     * The arguments are any of throughput, costs, latency and recovery, by default all, and a number of rounds, by default 5. Or
     * they are fleet and its millions of keys, by default 10.
     */
    public static void main(String[] arguments) throws Exception {
        System.getProperties().putIfAbsent(LOG_LEVEL, "error");
        List<String> parts =
                Stream.of(arguments).filter(word -> !word.matches("\\d+")).toList();
        int rounds = Stream.of(arguments)
                .filter(word -> !parts.contains(word))
                .mapToInt(Integer::parseInt)
                .findFirst()
                .orElse(parts.contains("fleet") ? 10 : 5);
        try (Testbed testbed = new Testbed()) {
            if (parts.contains("fleet")) {
                LargeFleet.of(testbed, 1_000_000 * rounds);
            }
            if (parts.isEmpty() || parts.contains("throughput")) {
                throughput(testbed, rounds);
            }
            if (parts.isEmpty() || parts.contains("costs")) {
                Costs.of(testbed);
            }
            if (parts.isEmpty() || parts.contains("latency")) {
                latency(testbed);
            }
            if (parts.isEmpty() || parts.contains("recovery")) {
                double[] seconds = Recovery.of(testbed, rounds);
                Arrays.sort(seconds);
                print("%nFiltering again after kill -9: %.1f to %.1f s%n", seconds[0], seconds[rounds - 1]);
            }
        }
    }

    private static void throughput(Testbed testbed, int rounds) throws Exception {
        Throughput throughput = new Throughput(testbed);
        String few = "keys" + FEW_KEYS;
        Map<String, Callable<Double>> cases = new LinkedHashMap<>();
        cases.put("bytes passed through", () -> throughput.ofPassThrough(few, value -> value));
        cases.put(
                "padded to an estimate's size",
                () -> throughput.ofPassThrough(few, value -> Arrays.copyOf(value, ESTIMATE_BYTES)));
        for (int keys : KEY_COUNTS) {
            String input = "keys" + keys;
            testbed.fill(input, 0, Throughput.RECORDS, keys);
            cases.put(
                    String.format(Locale.ROOT, "Kalman, %,d keys", keys),
                    () -> throughput.ofJob(Testbed.KALMAN, input, Math.max(keys, LEAST_WARMING)));
        }
        cases.put("1,000 particles, 1,000 keys", () -> throughput.ofJob("particle", few, 5000));
        Shares.print(cases, 1, rounds);
    }

    private static void latency(Testbed testbed) throws IOException {
        Map<String, UnaryOperator<FilterStream.Builder>> modes = new LinkedHashMap<>();
        modes.put("exactly once", job -> job);
        modes.put("exactly once, commit.interval.ms=20", job -> job.setting("commit.interval.ms", 20));
        modes.put("at least once", FilterStream.Builder::atLeastOnce);
        print("%n| mode | median, ms | 99th percentile, ms |%n| --- | --- | --- |%n");
        for (Map.Entry<String, UnaryOperator<FilterStream.Builder>> mode : modes.entrySet()) {
            double[] millis = Latency.of(testbed, mode.getKey().replaceAll("\\W+", "-"), mode.getValue());
            print("| %s | %.1f | %.1f |%n", mode.getKey(), millis[millis.length / 2], millis[millis.length * 99 / 100]);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void print(String format, Object... values) {
        System.out.printf(Locale.ROOT, format, values);
    }
}
