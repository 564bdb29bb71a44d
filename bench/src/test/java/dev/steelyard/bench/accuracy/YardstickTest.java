package dev.steelyard.bench.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Place;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import dev.steelyard.models.Yardsticks;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The extended and unscented filters' pooled RMSE, against that of an independent implementation with 100 runs. */
class YardstickTest {
    private static final int RUNS = 400;
    private static final int STEPS = 100;

    @ParameterizedTest
    @CsvSource({
        "growth, extended, 22.2, 1.1", "growth, unscented, 7.74, 0.07",
        "mild, extended, 3.02, 0.09", "mild, unscented, 3.01, 0.09",
        "hard, extended, 22.5, 1.4", "hard, unscented, 17.7, 1.0"
    })
    void theErrorIsTheKnownOne(String name, String method, double known, double standardError) {
        Model model = switch (name) {
            case "growth" -> Yardsticks.growth();
            case "mild" -> radar(new double[] {-200, 100, 1, -2}, 10, 2, 0.02);
            default -> radar(new double[] {-50, 20, 0, 0}, 30, 1, 0.3);
        };
        double rmse = rmse((method.equals("extended") ? Filters.extended() : Filters.unscented()).bind(model));
        assertThat(rmse).isCloseTo(known, within(3 * standardError * Math.sqrt(1 + 100.0 / RUNS)));
    }

    private static Model radar(double[] mean, double sd, double rangeSd, double bearingSd) {
        Motion motion = Motions.constantVelocity(2, 0.1);
        return Model.of(
                motion,
                Prior.independent(mean, new double[] {sd, sd, 2, 2}),
                Sensors.rangeBearing(motion, Place.at(0, 0), rangeSd, bearingSd));
    }

    /** Of the position. The prior is for one step before the first reading. */
    private static double rmse(Filter filter) {
        Sensor sensor = filter.model().sensors().get(0);
        double squares = 0;
        for (int run = 0; run < RUNS; run++) {
            Simulation world = Simulation.of(filter.model(), run);
            Belief belief = filter.start();
            world.read(0, sensor);
            filter.predict(belief, 0);
            for (int t = 1; t <= STEPS; t++) {
                filter.observe(belief, world.read(t, sensor));
                for (int s = 0; s < sensor.components().size(); s++) {
                    squares += Math.pow(belief.mean(s) - world.state()[s], 2);
                }
            }
        }
        return Math.sqrt(squares / (RUNS * STEPS));
    }
}
