package dev.steelyard.bench.speed;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the benchmarks in one JMH run, and prints each library's time as a ratio to Steelyard's on the same case. */
public final class SpeedTable {
    private static final String LIBRARY = "library";

    private SpeedTable() {}

    /** Takes JMH's own options, such as a pattern of benchmarks or {@code -f 1}. */
    public static void main(String[] arguments) throws RunnerException, CommandLineOptionException {
        CommandLineOptions given = new CommandLineOptions(arguments);
        Collection<RunResult> results = new Runner(new OptionsBuilder()
                        .parent(given)
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .forks(given.getForkCount().orElse(3))
                        .warmupIterations(given.getWarmupIterations().orElse(3))
                        .warmupTime(given.getWarmupTime().orElse(TimeValue.seconds(1)))
                        .measurementIterations(given.getMeasurementIterations().orElse(4))
                        .measurementTime(given.getMeasurementTime().orElse(TimeValue.seconds(1)))
                        // A fixed, touched heap, so that peers that allocate do not pay for first page faults.
                        .jvmArgsAppend("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .build())
                .run();
        System.out.printf("%n%-32s %-12s %12s %8s   %s%n", "case", LIBRARY, "ns a step", "bytes", "time / Steelyard's");
        results.stream()
                .collect(Collectors.groupingBy(SpeedTable::caseOf, TreeMap::new, Collectors.toList()))
                .forEach(SpeedTable::print);
    }

    private static String caseOf(RunResult result) {
        String benchmark = result.getParams().getBenchmark().replaceAll(".*\\.(\\w+)Benchmark\\..*", "$1");
        return result.getParams().getParamsKeys().stream()
                .filter(key -> !key.equals(LIBRARY))
                .map(key -> " " + key + "=" + result.getParams().getParam(key))
                .collect(Collectors.joining("", benchmark, ""));
    }

    private static void print(String name, List<RunResult> results) {
        Optional<RunResult> ours = results.stream()
                .filter(result -> result.getParams().getParam(LIBRARY).equals("steelyard"))
                .findFirst();
        for (RunResult result : results) {
            Result<?> bytes =
                    Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
            System.out.printf(
                    Locale.ROOT,
                    "%-32s %-12s %,12.1f %,8.0f   %s%n",
                    name,
                    result.getParams().getParam(LIBRARY),
                    result.getPrimaryResult().getScore(),
                    bytes.getScore(),
                    ours.filter(base -> !base.equals(result))
                            .map(base -> ratio(result.getPrimaryResult(), base.getPrimaryResult()))
                            .orElse(""));
        }
    }

    // The relative errors, which are JMH's 99.9% intervals, add in quadrature.
    private static String ratio(Result<?> theirs, Result<?> ours) {
        double ratio = theirs.getScore() / ours.getScore();
        double error = Math.hypot(theirs.getScoreError() / theirs.getScore(), ours.getScoreError() / ours.getScore());
        return String.format(Locale.ROOT, "%.2f +/- %.2f", ratio, ratio * error);
    }
}
