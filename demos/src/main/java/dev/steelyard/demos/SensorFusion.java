package dev.steelyard.demos;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import java.util.List;
import java.util.Locale;

/** Two sensors at different rates: a rough position each second, and a good velocity ten times a second. */
public final class SensorFusion {
    private static final int TICKS = 6000;

    private SensorFusion() {}

    /** Prints the position error with the fixes alone, and with both sensors. */
    public static void main(String[] arguments) {
        var motion = Motions.constantVelocity(2, 0.5);
        var gps = Sensors.position(motion, 5.0).named("gps");
        var doppler = Sensors.direct(motion, List.of("x_rate", "y_rate"), 0.2).named("doppler");
        var model = Model.of(motion, Prior.diffuse(), gps, doppler);

        Simulation world = Simulation.of(model, 1);
        Filter filter = Filters.kalman().bind(model);
        Belief alone = filter.start(); // one filter serves any number of beliefs
        Belief fused = filter.start();
        double aloneSquares = 0;
        double fusedSquares = 0;
        int scored = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            double time = tick / 10.0;
            // There is no fusion step: each reading is observed when it comes.
            filter.observe(fused, world.read(time, doppler));
            if (tick % 10 == 0) {
                Reading fix = world.read(time, gps);
                filter.observe(fused, fix);
                filter.observe(alone, fix);
            }
            if (alone.isDetermined()) { // it takes two fixes to know a velocity
                aloneSquares += squaredError(filter.forecast(alone, time), world.state());
                fusedSquares += squaredError(fused, world.state());
                scored++;
            }
        }
        System.out.printf(Locale.ROOT, "gps alone: RMSE %.2f m%n", Math.sqrt(aloneSquares / scored));
        System.out.printf(Locale.ROOT, "gps and doppler: RMSE %.2f m%n", Math.sqrt(fusedSquares / scored));
    }

    private static double squaredError(Belief belief, double[] truth) {
        return Math.pow(belief.mean("x") - truth[0], 2) + Math.pow(belief.mean("y") - truth[1], 2);
    }
}
