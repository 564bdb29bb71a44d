package dev.steelyard.benchmarks.kafka;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** A table of rates, each as a share of the first. The cases take turns, in another order in each round. */
final class Shares {
    private Shares() {}

    /** Each case gives its records a second. The first rounds only warm the JIT. */
    static void print(Map<String, Callable<Double>> cases, int warming, int rounds) throws Exception {
        List<String> names = List.copyOf(cases.keySet());
        List<String> order = new ArrayList<>(names);
        Random random = new Random(1);
        double[][] times = new double[names.size()][rounds];
        for (int round = -warming; round < rounds; round++) {
            Collections.shuffle(order, random);
            for (String name : order) {
                times[names.indexOf(name)][Math.max(0, round)] =
                        1 / Objects.requireNonNull(cases.get(name)).call();
            }
        }
        KafkaTable.print("%n| case | records a second | share of the first | quartiles of the rounds |%n");
        KafkaTable.print("| --- | --- | --- | --- |%n");
        for (int i = 0; i < times.length; i++) {
            printRow(names.get(i), times[i], times[0]);
        }
    }

    // The ratio of the mean times for a record, so that every pause counts in full, with the delta method's error.
    private static void printRow(String name, double[] times, double[] first) {
        int rounds = times.length;
        double total = Arrays.stream(times).sum();
        double share = Arrays.stream(first).sum() / total;
        double squares = IntStream.range(0, rounds)
                .mapToDouble(round -> Math.pow(first[round] - share * times[round], 2))
                .sum();
        double[] each = IntStream.range(0, rounds)
                .mapToDouble(round -> first[round] / times[round])
                .sorted()
                .toArray();
        KafkaTable.print(
                "| %s | %,.0f | %.1f%% +- %.1f | %.0f%% to %.0f%% |%n",
                name,
                rounds / total,
                100 * share,
                100 * Math.sqrt(squares * rounds / (rounds - 1)) / total,
                100 * each[rounds / 4],
                100 * each[rounds - 1 - rounds / 4]);
    }
}
