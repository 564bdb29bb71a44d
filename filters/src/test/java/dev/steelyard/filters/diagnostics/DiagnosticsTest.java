package dev.steelyard.filters.diagnostics;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosticsTest {
    private static final Prior PRIOR = Prior.independent(new double[2], new double[] {3, 1});

    @Test
    void accuracyOnWorkedFigures() {

        Accuracy accuracy = new Accuracy(List.of("x", "y"), Set.of());
        double[][] covariance = {{2, 1}, {1, 2}};
        accuracy.add(new double[] {1, 1}, covariance, new double[2]); // NEES 2 / 3
        accuracy.add(new double[] {2, -2}, covariance, new double[2]); // 8, over the 5.99 of two states
        accuracy.add(new double[] {3, NaN}, covariance, new double[] {0, NaN}); // 4.5, over the 3.84 of one
        accuracy.add(new double[] {3, NaN}, covariance, new double[2]);
        assertThat(accuracy.count()).isEqualTo(3);
        assertThat(new double[] {accuracy.rmse(), accuracy.nees(), accuracy.coverage()})
                .containsExactly(new double[] {Math.sqrt(19.0 / 3), (2.0 / 3 + 8 + 4.5) / 3, 1.0 / 3}, within(1e-14));
    }

    @Test
    void aRightModelRaisesNoWarning() {
        for (int seed = 0; seed < 40; seed++) {
            InnovationCheck check = check(Filters.kalman(), 0.1, 2, 0, seed);
            assertThat(check.warnings()).isEmpty();
            assertThat(check.meanNis()).isCloseTo(1, within(4.5 * Math.sqrt(2.0 / 600)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0.1, 1, 0, too large",
        "0.1, 5, 0, too small",
        "0.001, 2, 0, The estimate lags",
        "50, 2, 0, chases the noise",
        "0.1, 2, 0.15, above its prediction",
        "0.1, 2, -0.15, below its prediction"
    })
    void eachFaultIsNamed(double q, double sd, double acceleration, String finding) {
        assertThat(check(Filters.kalman(), q, sd, acceleration, 1).warnings())
                .anySatisfy(warning -> assertThat(warning).contains("sensor position", finding));
    }

    @Test
    void aGateThatLocksTracksOutIsNamed() {
        assertThat(check(Filters.kalman().gate(4), 0.001, 2, 0, 1).warnings())
                .anyMatch(warning -> warning.contains("locked tracks out"));
    }

    /** Two interleaved tracks, with q = 0.1, sd = 2 and this acceleration, under a filter that is told q and sd. */
    private static InnovationCheck check(Method method, double q, double sd, double acceleration, int seed) {
        Motion motion = Motions.constantVelocity(1, 0.1);
        Sensor real = Sensors.position(motion, 2);
        Sensor told = Sensors.position(motion, sd);
        Filter filter = method.bind(Model.of(Motions.constantVelocity(1, q), PRIOR, told));
        Model world = Model.of(motion, PRIOR, real);
        List<Simulation> truths = List.of(Simulation.of(world, 2 * seed), Simulation.of(world, 2 * seed + 1));
        List<Belief> beliefs = List.of(filter.start(), filter.start());
        InnovationCheck check = new InnovationCheck();
        for (int t = 0; t < 300; t++) {
            for (int track = 0; track < 2; track++) {
                double y = truths.get(track).read(t, real).value(0) + acceleration * t * t / 2;
                check.add("track " + track, filter.observe(beliefs.get(track), t, told, y));
            }
        }
        return check;
    }
}
