package dev.steelyard.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A comparison of speed is fair only if the contenders compute the same thing. */
class ContendersTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "4, 2", "6, 3", "15, 6"})
    void theKalmanFiltersAgree(int states, int components) {
        DenseProblem problem = new DenseProblem(states, components);
        Contender ours = KalmanBenchmark.contender("steelyard", problem);
        Contender hipparchus = KalmanBenchmark.contender("hipparchus", problem);
        EjmlKalman ejml = (EjmlKalman) KalmanBenchmark.contender("ejml", problem);
        for (double[] reading : problem.readings) {
            double mean = ours.step(reading);
            assertThat(hipparchus.step(reading)).isCloseTo(mean, within(1e-9));
            assertThat(ejml.step(reading)).isCloseTo(mean, within(1e-9));
        }
        assertThat(ejml.logLikelihood())
                .isCloseTo(logLikelihood(Filters.kalman(), problem.model, problem.readings), within(1e-7));
    }

    // The posterior sd is about 0.5 and a quarter of the particles are effective, so two means differ by about 0.01.
    // Each log-likelihood has a standard deviation of about 0.05.
    @ParameterizedTest
    @ValueSource(doubles = {1, 0.5})
    void theParticleFiltersAgree(double threshold) {
        VolatilityProblem problem = new VolatilityProblem();
        Method method = Filters.particle(20_000).resampleBelow(threshold);
        Contender ours = new SteelyardContender(method, problem.model);
        ObjectParticles objects = new ObjectParticles(20_000, threshold);
        double squares = 0;
        for (double[] reading : problem.readings) {
            squares += Math.pow(ours.step(reading) - objects.step(reading), 2);
        }
        assertThat(Math.sqrt(squares / problem.readings.length)).isLessThan(0.02);
        assertThat(objects.logLikelihood())
                .isCloseTo(logLikelihood(method, problem.model, problem.readings), within(0.3));
    }

    private static double logLikelihood(Method method, Model model, double[][] readings) {
        Filter filter = method.bind(model);
        Belief belief = filter.start();
        filter.predict(belief, -1);
        for (int t = 0; t < readings.length; t++) {
            filter.observe(belief, t, model.sensors().get(0), readings[t]);
        }
        return belief.logLikelihood();
    }
}
