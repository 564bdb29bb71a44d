package dev.steelyard.bench.accuracy;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Simulation;
import java.util.Arrays;

/** Simulated runs of a model, on which a method is timed and scored. Every sensor is read at every step. */
final class Course {
    private static final int STEPS = 100;
    private static final double TIMING_SECONDS = 0.2;

    private final Model model;
    private final int scored;

    /** The RMSE is of the positions, or of the first state if there are none, pooled over runs and steps. */
    record Score(double rmse, double standardError, double secondsPerStep) {}

    private record Lap(double meanSquare, double seconds) {}

    Course(Model model) {
        this.model = model;
        scored = Math.max(1, model.motion().positions().size());
    }

    /** The least of several runs' times, which other work on the machine disturbs the least. */
    double secondsPerRun(Method method) {
        Filter filter = method.bind(model);
        double least = Double.POSITIVE_INFINITY;
        double spent = 0;
        for (int run = 0; spent < TIMING_SECONDS; run++) {
            double seconds = lap(filter, run).seconds;
            least = Math.min(least, seconds);
            spent += seconds;
        }
        return least;
    }

    /** Every method meets the same readings. The time is the median run's. */
    Score score(Method method, int runs) {
        Filter filter = method.bind(model);
        Lap[] laps = new Lap[runs];
        Arrays.setAll(laps, run -> lap(filter, run));
        double mean = Arrays.stream(laps).mapToDouble(Lap::meanSquare).sum() / runs;
        double scatter = Arrays.stream(laps)
                .mapToDouble(lap -> Math.pow(lap.meanSquare - mean, 2))
                .sum();
        double median = Arrays.stream(laps).mapToDouble(Lap::seconds).sorted().toArray()[runs / 2];
        double rmse = Math.sqrt(mean);
        return new Score(rmse, Math.sqrt(scatter / (runs - 1) / runs) / (2 * rmse), median / STEPS);
    }

    // The prior is for time 0, a step before the first reading.
    private Lap lap(Filter filter, int run) {
        Simulation simulation = Simulation.of(model, run);
        simulation.read(0, model.sensors().get(0));
        Reading[][] readings = new Reading[STEPS][model.sensors().size()];
        double[][] truth = new double[STEPS][];
        for (int step = 0; step < STEPS; step++) {
            double time = step + 1.0;
            Arrays.setAll(
                    readings[step], i -> simulation.read(time, model.sensors().get(i)));
            truth[step] = simulation.state();
        }
        Belief belief = filter.start("run " + run);
        filter.predict(belief, 0);
        double sum = 0;
        long start = System.nanoTime();
        for (int step = 0; step < STEPS; step++) {
            for (Reading reading : readings[step]) {
                filter.observe(belief, reading);
            }
            for (int s = 0; s < scored; s++) {
                sum += Math.pow(belief.mean(s) - truth[step][s], 2);
            }
        }
        return new Lap(sum / STEPS, (System.nanoTime() - start) / 1e9);
    }
}
