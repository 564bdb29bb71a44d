package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.models.GaussianMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Place;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The mixture filter against the textbook's recursions. */
class MixtureRecursionTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 9})
    void switchingGivesTheTextbookImm(int states) {
        Random random = new Random(states);
        List<Problem> parts = IntStream.range(0, 3)
                .mapToObj(i -> Problem.random(states, 2, random))
                .toList();
        double[][] chances = {{0.8, 0.2, 0}, {0.1, 0.6, 0.3}, {0.05, 0.05, 0.9}};
        double[] weights = {1 / 6.0, 2 / 6.0, 3 / 6.0};
        Problem shared = parts.get(0);
        Sensor sensor = shared.sensor();
        Filter filter = Filters.mixture(modesOf(parts))
                .switching(chances)
                .bind(Model.of(shared.motion(), shared.prior(), sensor));
        Belief belief = filter.start();
        List<Textbook> bank = parts.stream().map(Problem::textbook).toList();
        for (int row = 0; row < 40; row++) {
            // Two readings at each time: the second must not switch.
            if (row > 0 && row % 2 == 0) {
                List<Textbook> old = bank;
                double[] was = weights.clone();
                bank = IntStream.range(0, 3)
                        .mapToObj(j -> {
                            double[] origins = IntStream.range(0, 3)
                                    .mapToDouble(i -> chances[i][j] * was[i])
                                    .toArray();
                            weights[j] = normalise(origins);
                            Textbook mixed = pooled(old, origins);
                            mixed.predict(parts.get(j).f(), parts.get(j).q().times(j + 0.5));
                            return mixed;
                        })
                        .toList();
            }
            double[] y = shared.reading(random, 0.2);
            Textbook prediction = pooled(bank, weights);
            prediction.update(shared.h(), shared.r(), y);
            for (int j = 0; j < 3; j++) {
                bank.get(j).logLikelihood = 0;
                bank.get(j).update(shared.h(), shared.r(), y);
                weights[j] *= Math.exp(bank.get(j).logLikelihood);
            }
            Update update = filter.observe(belief, row / 2, sensor, y);
            assertClose(update.logLikelihood(), Math.log(normalise(weights)), 1e-9);
            assertMatches(belief, bank, weights);
            if (update.dof() > 0) {
                assertClose(update.nis(), prediction.s.distance(prediction.innovation), 1e-9);
            }
        }
    }

    @Test
    void noSwitchingGivesIndependentFiltersWeightedByTheirLikelihoods() {
        Random random = new Random(5);
        List<Problem> parts = IntStream.range(0, 3)
                .mapToObj(i -> Problem.random(3, 2, random))
                .toList();
        Problem shared = parts.get(0);
        Sensor sensor = shared.sensor();
        Filter filter =
                Filters.mixture(modesOf(parts)).switching(0).bind(Model.of(shared.motion(), shared.prior(), sensor));
        Belief belief = filter.start();
        List<Textbook> bank = parts.stream().map(Problem::textbook).toList();
        for (int t = 0; t < 15; t++) {
            double[] y = shared.reading(random, 0.2);
            double[] weights = new double[3];
            for (int j = 0; j < 3; j++) {
                if (t > 0) {
                    bank.get(j).predict(parts.get(j).f(), parts.get(j).q().times(j + 0.5));
                }
                bank.get(j).update(shared.h(), shared.r(), y);
                weights[j] = (j + 1) / 6.0 * Math.exp(bank.get(j).logLikelihood);
            }
            filter.observe(belief, t, sensor, y);
            assertClose(belief.logLikelihood(), Math.log(normalise(weights)), 1e-9);
            assertMatches(belief, bank, weights);
        }
    }

    @Test
    void oneModeOrEqualModesAreTheKalmanFilterWithAnglesBiasesAndGaps() {
        GaussianMotion turn = Motions.coordinatedTurn(0.1, 1e-4);
        Sensor radar = Sensors.rangeBearing(turn, Place.at(100, 0), 1, 0.02).withBias(0.5, 0.01);
        Sensor gps = Sensors.position(turn, 2);
        Model model = Model.of(turn, Prior.independent(new double[5], new double[] {3, 3, 1, 1, 0.05}), radar, gps);
        for (Approximation approximation : List.of(Approximation.extended(), Approximation.unscented())) {
            for (MixtureMethod method :
                    List.of(Filters.mixture(Mode.named("a")), Filters.mixture(Mode.named("a"), Mode.named("b")))) {
                Filter mixture = method.approximation(approximation).bind(model);
                Filter kalman = Filters.unscented().approximation(approximation).bind(model);
                Belief actual = mixture.start();
                Belief expected = kalman.start();
                Simulation world = Simulation.of(model, 2);
                for (int t = 0; t < 24; t++) {
                    Reading reading = world.read(t, t % 3 == 2 ? gps : radar);
                    if (t % 5 < 2) {
                        reading.set(t % 5, NaN);
                    }
                    mixture.observe(actual, reading);
                    kalman.observe(expected, reading);
                    assertClose(mixture.lastUpdate().nis(), kalman.lastUpdate().nis(), 1e-8);
                    assertThat(mixture.lastUpdate().dof())
                            .isEqualTo(kalman.lastUpdate().dof());
                }
                assertClose(actual.mean(), expected.mean(), 1e-8);
                assertClose(actual.covariance(), Mat.of(expected.covariance()), 1e-8);
                assertClose(actual.logLikelihood(), expected.logLikelihood(), 1e-8);
                assertClose(actual.quantile(1, 0.9), expected.quantile(1, 0.9), 1e-8);
                assertThat(expected.modeProbabilities()).isEmpty();
            }
        }
    }

    private static List<Mode> modesOf(List<Problem> parts) {
        return IntStream.range(0, parts.size())
                .mapToObj(j -> Mode.named("m" + j)
                        .motion(parts.get(j).motion())
                        .noiseScale(j + 0.5)
                        .prior(parts.get(j).prior())
                        .probability(j + 1))
                .toList();
    }

    private static double normalise(double[] weights) {
        double sum = Arrays.stream(weights).sum();
        Arrays.setAll(weights, i -> weights[i] / sum);
        return sum;
    }

    private static Textbook pooled(List<Textbook> bank, double[] weights) {
        Mat mean = bank.get(0).mean.times(0);
        Mat covariance = bank.get(0).covariance.times(0);
        for (int i = 0; i < weights.length; i++) {
            mean = mean.plus(bank.get(i).mean.times(weights[i]));
        }
        for (int i = 0; i < weights.length; i++) {
            Mat gap = bank.get(i).mean.minus(mean);
            covariance = covariance.plus(
                    bank.get(i).covariance.plus(gap.times(gap.t())).times(weights[i]));
        }
        return new Textbook(mean, covariance);
    }

    private static void assertMatches(Belief belief, List<Textbook> bank, double[] weights) {
        assertClose(MixtureTest.probabilities(belief), weights, 1e-9);
        assertClose(belief.mean(), pooled(bank, weights).mean, 1e-9);
        assertClose(belief.covariance(), pooled(bank, weights).covariance, 1e-9);
    }
}
