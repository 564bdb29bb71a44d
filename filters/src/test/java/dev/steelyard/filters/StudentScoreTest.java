package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.util.List;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudentScoreTest {
    // The densities differ by about z^4 / (4 dof).
    @ParameterizedTest
    @CsvSource({"1e6, 1, 3", "1e6, 10, 10", "1e6, 1e5, 2e5", "1e9, 10, 10"})
    void withManyDegreesOfFreedomItIsTheGaussians(double dof, double priorSd, double y) {
        double expected = NormalDistribution.of(0, Math.hypot(priorSd, 1)).logDensity(y);

        assertThat(logLikelihood(dof, priorSd, y)).isCloseTo(expected, within(1e-4));
    }

    @ParameterizedTest
    @CsvSource({"0.5, 3", "4, 3", "4, 1e100", "100, 1e30", "1e4, 1e6", "1e6, 1e5"})
    void withACertainStateItIsStudents(double dof, double y) {
        assertThat(logLikelihood(dof, 0, y)).isCloseTo(TDistribution.of(dof).logDensity(y), within(1e-4));
    }

    private static double logLikelihood(double dof, double priorSd, double y) {
        Motion still = Motions.randomWalk(List.of("x"), 0);
        Sensor sensor = Sensors.direct(still, List.of("x"), 1);
        Filter filter = Filters.kalman()
                .loss(Loss.studentT(dof))
                .bind(Model.of(still, Prior.independent(new double[1], new double[] {priorSd}), sensor));
        return filter.observe(filter.start(), 0, sensor, y).logLikelihood();
    }
}
