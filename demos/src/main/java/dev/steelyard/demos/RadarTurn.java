package dev.steelyard.demos;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Method;
import dev.steelyard.filters.MixtureMethod;
import dev.steelyard.filters.Mode;
import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Place;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Step;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** A radar follows an aircraft through a turn. One motion is too stiff or too loose; a mixture changes between them. */
public final class RadarTurn {
    private static final int SECONDS = 150;
    private static final int TURN_STARTS = 60;
    private static final int TURN_ENDS = 90;

    private static final LinearMotion STRAIGHT = Motions.constantVelocity(2, 0.1);
    private static final GaussianSensor RADAR = Sensors.rangeBearing(STRAIGHT, Place.at(0, 0), 30, 0.005);
    private static final Prior PRIOR =
            Prior.independent(new double[] {-6000, 5000, 0, -100}, new double[] {100, 100, 20, 20});

    private RadarTurn() {}

    /** Prints each filter's position error, and what the mixture makes of the turn. */
    public static void main(String[] arguments) {
        follow("one stiff motion", Filters.unscented(), STRAIGHT);
        follow("one loose motion", Filters.unscented(), Motions.constantVelocity(2, 50));
        MixtureMethod mixture = Filters.mixture(
                        Mode.named("straight"),
                        Mode.named("left").motion(Motions.knownTurn(0.06, 5)),
                        Mode.named("right").motion(Motions.knownTurn(-0.06, 5)))
                .switching(0.02);
        follow("mixture", mixture, STRAIGHT);
    }

    private static void follow(String name, Method method, Motion motion) {
        Filter filter = method.bind(Model.of(motion, PRIOR, RADAR));
        Belief track = filter.start();
        Random random = new Random(1);
        double[] truth = PRIOR.mean();
        double squares = 0;
        for (int time = 1; time <= SECONDS; time++) {
            // The real turn, of 0.05 radians a second, is not quite that of any mode.
            double rate = time > TURN_STARTS && time <= TURN_ENDS ? 0.05 : 0;
            Motions.knownTurn(rate, 0).mean(truth.clone(), Step.of(1, time), truth);
            double range = Math.hypot(truth[0], truth[1]) + 30 * random.nextGaussian();
            double bearing = Math.atan2(truth[1], truth[0]) + 0.005 * random.nextGaussian();

            filter.observe(track, time, RADAR, range, bearing); // the bearing passes from pi to -pi on the way

            squares += Math.pow(track.mean("x") - truth[0], 2) + Math.pow(track.mean("y") - truth[1], 2);
            Map<String, Double> modes = track.modeProbabilities();
            if (time % 40 == 0 && !modes.isEmpty()) {
                System.out.printf(Locale.ROOT, "at %d s, %s:", time, rate == 0 ? "flying straight" : "turning left");
                modes.forEach((mode, probability) -> System.out.printf(Locale.ROOT, " %s %.2f", mode, probability));
                System.out.println();
            }
        }
        System.out.printf(Locale.ROOT, "%s: RMSE %.1f m%n", name, Math.sqrt(squares / SECONDS));
    }
}
