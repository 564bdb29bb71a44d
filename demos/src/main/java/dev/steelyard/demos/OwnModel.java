package dev.steelyard.demos;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import java.util.List;
import java.util.Locale;

/**
 * A model of your own is two lambdas, and runs unchanged under three filters. This one, the growth model, reads only the
 * square of its state, so the posterior often has two peaks, which one Gaussian cannot hold.
 */
public final class OwnModel {
    private static final int STEPS = 1000;

    private OwnModel() {}

    /** Prints each filter's error and log-likelihood on the same readings. */
    public static void main(String[] arguments) {
        var motion = Motions.gaussian(
                List.of("x"),
                (x, step, next) -> next[0] = x[0] / 2 + 25 * x[0] / (1 + x[0] * x[0]) + 8 * Math.cos(1.2 * step.time()),
                new double[][] {{10}}); // Q
        var sensor = Sensors.gaussian(
                List.of("y"), (x, reading, expected) -> expected[0] = x[0] * x[0] / 20, new double[][] {{1}}); // R
        var model = Model.of(motion, Prior.independent(new double[] {0}, new double[] {2}), sensor);

        follow("extended", Filters.extended().bind(model), sensor); // with no Jacobian given, it takes differences
        follow("unscented", Filters.unscented().bind(model), sensor);
        follow("particle", Filters.particle(1000).seed(1).bind(model), sensor);
    }

    private static void follow(String name, Filter filter, Sensor sensor) {
        Simulation world = Simulation.of(filter.model(), 1);
        Belief belief = filter.start();
        double squares = 0;
        for (int time = 0; time < STEPS; time++) {
            filter.observe(belief, world.read(time, sensor));
            squares += Math.pow(belief.mean("x") - world.state()[0], 2);
        }
        System.out.printf(
                Locale.ROOT,
                "%s: RMSE %.1f, log-likelihood %.0f%n",
                name,
                Math.sqrt(squares / STEPS),
                belief.logLikelihood());
    }
}
