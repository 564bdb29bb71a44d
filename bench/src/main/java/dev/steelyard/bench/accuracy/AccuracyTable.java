package dev.steelyard.bench.accuracy;

import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Loss;
import dev.steelyard.filters.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the manual's tables of accuracy, in Markdown. */
public final class AccuracyTable {
    static final List<Trial> TRIALS = List.of(
            new Trial(World.CLEAN, 1, 1),
            new Trial(World.CLEAN, 100, 1),
            new Trial(World.CLEAN, 0.01, 1),
            new Trial(World.CLEAN, 1, 100),
            new Trial(World.CLEAN, 1, 0.01),
            new Trial(World.CLEAN, 100, 0.01),
            new Trial(World.CLEAN, 0.01, 100),
            new Trial(World.CLEAN, 1, 1e4),
            new Trial(World.CLEAN, 1, 1e-4),
            new Trial(World.JUMP, 1, 1),
            new Trial(World.OUTLIERS, 1, 1),
            new Trial(World.OUTLIERS, 100, 0.01),
            new Trial(World.OUTLIERS, 0.01, 100),
            new Trial(World.MANY_OUTLIERS, 1, 1),
            new Trial(World.HEAVY_TAILS, 1, 1),
            new Trial(World.BURSTS, 1, 1),
            new Trial(World.MANOEUVRE, 1, 1),
            new Trial(World.MID_STEP_MANOEUVRE, 1, 1));

    private static final List<World> WORLDS = List.of(
            World.CLEAN, World.OUTLIERS, World.HEAVY_TAILS, World.BURSTS, World.MANOEUVRE, World.MID_STEP_MANOEUVRE);

    private AccuracyTable() {}

    /** Takes the number of runs and the seed, which are by default 500 and 1000. */
    public static void main(String[] arguments) {
        int runs = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 500;
        long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1000;
        heading(Stream.of("world", "kalman", "noise-learning", "self-tuning", "from step 201", "coverage"));
        for (Trial trial : TRIALS) {
            Trial.Score tuned = trial.score(Filters.selfTuning(), runs, seed);
            row(Stream.of(
                    trial.toString(),
                    figure(trial.score(Filters.kalman(), runs, seed).ratio()),
                    figure(trial.score(Filters.noiseLearning(), runs, seed).ratio()),
                    figure(tuned.ratio()),
                    figure(tuned.settled()),
                    Math.round(100 * tuned.coverage()) + "%"));
        }
        System.out.println();
        heading(Stream.concat(
                Stream.of("kalman with"), WORLDS.stream().map(world -> new Trial(world, 1, 1).toString())));
        options()
                .forEach((name, method) -> row(Stream.concat(
                        Stream.of(name),
                        WORLDS.stream()
                                .map(world -> figure(new Trial(world, 1, 1)
                                        .score(method, runs, seed)
                                        .ratio())))));
    }

    private static Map<String, Method> options() {
        Map<String, Method> options = new LinkedHashMap<>();
        options.put("no option", Filters.kalman());
        options.put("gate 13.8", Filters.kalman().gate(13.8));
        options.put("contaminated", Filters.kalman().loss(Loss.contaminated()));
        options.put("student-t", Filters.kalman().loss(Loss.studentT()));
        options.put("huber", Filters.kalman().loss(Loss.huber()));
        options.put("imq", Filters.kalman().loss(Loss.imq()));
        options.put("absolute", Filters.kalman().loss(Loss.absolute()));
        options.put("heavy-tailed prior", Filters.kalman().heavyTailedPrior(4));
        return options;
    }

    private static void heading(Stream<String> cells) {
        List<String> names = cells.toList();
        row(names.stream());
        row(names.stream().map(name -> "---"));
    }

    private static void row(Stream<String> cells) {
        System.out.println(cells.collect(Collectors.joining(" | ", "| ", " |")));
    }

    private static String figure(double ratio) {
        return String.format(Locale.ROOT, ratio < 10 ? "%.2f" : "%.0f", ratio);
    }
}
