package dev.steelyard.bench.speed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the benchmarks, and prints each library's time as a ratio to Steelyard's on the same case. A shared machine's
 * speed drifts, so the forks take turns, and each is compared with Steelyard's of the same round.
 */
public final class SpeedTable {
    private static final String LIBRARY = "library";
    private static final String OURS = "steelyard";
    private static final int ROUNDS = 8;
    private static final TimeValue ITERATION = TimeValue.milliseconds(600);

    private SpeedTable() {}

    /** Takes JMH's own options, such as a pattern of benchmarks. Its {@code -f} is the number of rounds. */
    public static void main(String[] arguments) throws RunnerException, CommandLineOptionException {
        CommandLineOptions given = new CommandLineOptions(arguments);
        int rounds = given.getForkCount().orElse(ROUNDS);
        Map<String, Map<String, List<RunResult>>> cases = new TreeMap<>();
        for (int round = 1; round <= rounds; round++) {
            System.err.println("Round " + round + " of " + rounds);
            for (RunResult result : new Runner(oneRound(given)).run()) {
                cases.computeIfAbsent(caseOf(result), name -> new LinkedHashMap<>())
                        .computeIfAbsent(result.getParams().getParam(LIBRARY), library -> new ArrayList<>())
                        .add(result);
            }
        }
        System.out.printf("%-28s %-12s %12s %10s   %s%n", "case", LIBRARY, "ns a step", "bytes", "time / Steelyard's");
        cases.forEach((name, libraries) -> libraries.forEach((library, results) -> System.out.printf(
                Locale.ROOT,
                "%-28s %-12s %,12.0f %,10.0f   %s%n",
                name,
                library,
                mean(results.stream().mapToDouble(SpeedTable::nanos)),
                mean(results.stream().mapToDouble(SpeedTable::bytes)),
                library.equals(OURS) || !libraries.containsKey(OURS) ? "" : ratio(results, libraries.get(OURS)))));
    }

    private static Options oneRound(CommandLineOptions given) {
        return new OptionsBuilder()
                .parent(given)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(given.getWarmupIterations().orElse(3))
                .warmupTime(given.getWarmupTime().orElse(ITERATION))
                .measurementIterations(given.getMeasurementIterations().orElse(2))
                .measurementTime(given.getMeasurementTime().orElse(ITERATION))
                .verbosity(given.verbosity().orElse(VerboseMode.SILENT))
                // A fixed, touched heap, so that peers that allocate do not pay for first page faults.
                .jvmArgsAppend("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();
    }

    private static String caseOf(RunResult result) {
        String benchmark = result.getParams().getBenchmark().replaceAll(".*\\.(\\w+)Benchmark\\..*", "$1");
        return result.getParams().getParamsKeys().stream()
                .filter(key -> !key.equals(LIBRARY))
                .map(key -> " " + key + "=" + result.getParams().getParam(key))
                .collect(Collectors.joining("", benchmark, ""));
    }

    /** The geometric mean over the rounds, and its standard error. */
    private static String ratio(List<RunResult> theirs, List<RunResult> ours) {
        double[] logs = new double[ours.size()];
        Arrays.setAll(logs, round -> Math.log(nanos(theirs.get(round)) / nanos(ours.get(round))));
        double centre = mean(Arrays.stream(logs));
        double error = Math.sqrt(mean(Arrays.stream(logs).map(log -> Math.pow(log - centre, 2))) / (logs.length - 1));
        return String.format(Locale.ROOT, "%.2f +/- %.2f", Math.exp(centre), Math.exp(centre) * error);
    }

    private static double nanos(RunResult result) {
        return result.getPrimaryResult().getScore();
    }

    private static double bytes(RunResult result) {
        return Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
    }

    private static double mean(DoubleStream values) {
        return values.average().orElseThrow();
    }
}
