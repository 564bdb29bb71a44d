package dev.steelyard.benchmarks.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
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
    private static final String OURS = "steelyard";
    private static final int ROUNDS = 4;
    private static final int WARM_UPS = 6;
    // Until the JIT has finished, it takes the core that a second thread needs.
    private static final int PARTICLE_WARM_UPS = 20;
    private static final int MEASUREMENTS = 3;
    private static final TimeValue ITERATION = TimeValue.milliseconds(200);
    private static final String ROW = "%-48s %-12s %14s %10s   %s%n";

    private SpeedTable() {}

    /**
     * Takes {@code quick}, for a single round in which particles always resample, and then JMH's own options, such as a
     * pattern of benchmarks. Its {@code -f} is the number of rounds.
     */
    public static void main(String[] arguments)
            throws RunnerException, CommandLineOptionException, IOException, InterruptedException {
        boolean quick = arguments.length > 0 && arguments[0].equals("quick");
        Stream<String> implied = quick ? Stream.of("-p", "resampleBelow=1") : Stream.of();
        Options given =
                new CommandLineOptions(Stream.concat(Arrays.stream(arguments).skip(quick ? 1 : 0), implied)
                        .toArray(String[]::new));
        int rounds = given.getForkCount().orElse(quick ? 1 : ROUNDS);
        List<BenchmarkEntry> entries = BenchmarkEntry.selected(given);
        if (entries.isEmpty()) {
            throw new CommandLineOptionException("no benchmark matches " + String.join(" ", arguments));
        }
        EigenKalman eigen = entries.stream().anyMatch(SpeedTable::isBesideEigen) ? buildEigen() : null;
        Map<String, Map<String, List<Timing>>> cases = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            System.err.println("Round " + round + " of " + rounds);
            for (BenchmarkEntry entry : entries) {
                Map<String, List<Timing>> libraries =
                        cases.computeIfAbsent(entry.caseName(), name -> new LinkedHashMap<>());
                Options fork = oneFork(entry, given);
                libraries
                        .computeIfAbsent(entry.library(), library -> new ArrayList<>())
                        .add(Timing.of(new Runner(fork).runSingle()));
                if (eigen != null && isBesideEigen(entry)) {
                    libraries
                            .computeIfAbsent("eigen", library -> new ArrayList<>())
                            .add(eigen.time(
                                    1,
                                    fork.getMeasurementIterations().get(),
                                    fork.getMeasurementTime().get().convertTo(TimeUnit.MILLISECONDS)));
                }
            }
        }
        System.out.printf(ROW, "case", "library", "ns a step", "bytes", "time / Steelyard's");
        cases.forEach(SpeedTable::print);
        if (rounds == 1) {
            System.out.println("With one round, the errors leave out the drift from one JVM to the next.");
        }
    }

    /** The geometric mean of the ratios of paired times, and its standard error. */
    static String ratio(double[] theirs, double[] ours) {
        double[] logs = new double[ours.length];
        Arrays.setAll(logs, i -> Math.log(theirs[i] / ours[i]));
        double centre = mean(Arrays.stream(logs));
        double error = Math.sqrt(mean(Arrays.stream(logs).map(log -> Math.pow(log - centre, 2))) / (logs.length - 1));
        String ratio = withError(Math.exp(centre), error);
        return centre < 0 ? ratio + " (" + withError(Math.exp(-centre), error) + " times as fast)" : ratio;
    }

    private static boolean isBesideEigen(BenchmarkEntry entry) {
        return entry.caseName().equals("Kalman problem=4x2") && entry.library().equals(OURS);
    }

    private static @Nullable EigenKalman buildEigen() throws IOException, InterruptedException {
        if (!EigenKalman.isInstalled()) {
            System.err.println("Eigen is left out. It needs the packages g++ and libeigen3-dev.");
            return null;
        }
        return new EigenKalman(new DenseProblem(4, 2), Files.createDirectories(Path.of("benchmarks/target/eigen")));
    }

    private static Options oneFork(BenchmarkEntry entry, Options given) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(given)
                .exclude("^(?!" + Pattern.quote(entry.method()) + "$)")
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(given.getWarmupIterations()
                        .orElse(entry.caseName().startsWith("Particle") ? PARTICLE_WARM_UPS : WARM_UPS))
                .warmupTime(given.getWarmupTime().orElse(ITERATION))
                .measurementIterations(given.getMeasurementIterations().orElse(MEASUREMENTS))
                .measurementTime(given.getMeasurementTime().orElse(ITERATION))
                .verbosity(given.verbosity().orElse(VerboseMode.SILENT))
                // A fixed, touched heap, so that peers that allocate do not pay for first page faults.
                .jvmArgsAppend("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true);
        entry.parameters().forEach(options::param);
        return options.build();
    }

    private static void print(String name, Map<String, List<Timing>> libraries) {
        List<Timing> ours = libraries.get(OURS);
        libraries.forEach((library, results) -> System.out.printf(
                ROW,
                name,
                library,
                String.format(Locale.ROOT, "%,.1f", mean(Arrays.stream(nanos(results)))),
                String.format(Locale.ROOT, "%,.0f", mean(results.stream().mapToDouble(Timing::bytes))),
                ours == null || library.equals(OURS) ? "" : ratio(nanos(results), nanos(ours))));
    }

    /** Each round's time or, if there is only one, each of its iterations'. */
    private static double[] nanos(List<Timing> rounds) {
        return rounds.size() > 1
                ? rounds.stream().mapToDouble(Timing::nanos).toArray()
                : rounds.get(0).iterations();
    }

    private static String withError(double value, double share) {
        return String.format(Locale.ROOT, "%.2f +/- %.2f", value, value * share);
    }

    private static double mean(DoubleStream values) {
        return values.average().orElseThrow();
    }
}
