package dev.steelyard.demos;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensors;

/** The least that a tracker needs: a model, a filter and a belief. The README shows it. */
public final class Tracking {
    private Tracking() {}

    /** Filters three fixes, and explains a fourth. */
    public static void main(String[] arguments) {
        var motion = Motions.constantVelocity(2, 0.5); // 2 axes, acceleration noise density 0.5
        var gps = Sensors.position(motion, 2.0); // standard deviation 2
        Filter filter = Filters.kalman().bind(Model.of(motion, Prior.diffuse(), gps));
        Belief track = filter.start();
        filter.observe(track, 0.0, gps, 0.3, 0.1); // seconds, sensor, x, y
        filter.observe(track, 1.0, gps, 5.4, 1.9);
        filter.observe(track, 2.0, gps, 9.6, 4.4);
        System.out.println(filter.explain(track, 2.5, gps, 14.1, 3.6));
    }
}
