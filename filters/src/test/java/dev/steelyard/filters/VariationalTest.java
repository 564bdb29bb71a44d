package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The losses that are summed over components, against a search of the generalised ELBO on ever finer grids. */
@ParameterizedClass
@EnumSource(names = {"ABSOLUTE", "PINBALL", "HINGE", "OWN_CONVEX", "OWN_NOT_CONVEX"})
class VariationalTest {
    private static final double ETA = 1.3;

    private final Formula formula;
    private final Method method;

    VariationalTest(Formula formula) {
        this.formula = formula;
        method = Filters.kalman().loss(formula.loss).eta(ETA);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0",
        "1, 2",
        "4, -7",
        "9, 14",
        "25, 26",
        "100, 60",
        "1e-8, 0.5",
        "1e-8, 1e6",
        "1, -1e6",
        "1e8, 3",
        "1e8, 6e4",
        "1e8, 1e6",
        "1e12, -1e6"
    })
    void oneComponentMaximisesTheElbo(double variance, double y) {
        Scalar ours = Scalar.filtered(method, variance, y);
        Scalar best = search(y, variance);
        assertThat(y - ours.mean()).isCloseTo(best.mean(), within(0.02 * best.sd()));
        assertThat(ours.sd()).isCloseTo(best.sd(), within(0.02 * best.sd()));
        assertClose(ours.logLikelihood(), best.logLikelihood(), 2e-3);
    }

    @Test
    void severalComponentsAreWhitenedAndTakenInTurn() {
        Random random = new Random(5);
        for (int states : new int[] {2, 8}) {
            Problem problem = Problem.random(states, 3, random);
            double[] y = problem.reading(random, 0);
            y[1] = states == 2 ? 1e6 : NaN;
            Mat present = Mat.selecting(y);
            Mat whiten = present.around(problem.r()).cholesky().inverse();
            double[][] rows = whiten.times(present).times(problem.h()).rows();
            double[] read = whiten.times(
                            Mat.column(Arrays.stream(y).filter(Double::isFinite).toArray()))
                    .flat();
            Mat mean = problem.mean();
            Mat covariance = problem.covariance();
            for (int k = 0; k < read.length; k++) {
                Mat h = Mat.column(rows[k]).t();
                double before = read[k] - h.times(mean).get(0, 0);
                double v = h.around(covariance).get(0, 0);
                Scalar best = search(before, v);
                Mat gain = covariance.times(h.t()).times(1 / v);
                mean = mean.plus(gain.times(before - best.mean()));
                covariance = covariance.minus(gain.times(gain.t()).times(v - best.sd() * best.sd()));
            }
            Belief belief = GibbsTest.first(method, problem, y);
            assertClose(belief.mean(), mean, 0.02);
            assertClose(belief.covariance(), covariance, 0.02);
        }
    }

    /** The best residual N(mean, sd^2) from the prior N(m0, v). It searches from both ends, as a loss may have two wells. */
    private Scalar search(double m0, double v) {
        Scalar nearPrior = descend(m0, Math.sqrt(v), m0, v);
        Scalar nearReading = descend(0, 1, m0, v);
        return nearPrior.logLikelihood() > nearReading.logLikelihood() ? nearPrior : nearReading;
    }

    private Scalar descend(double mean, double sd, double m0, double v) {
        Scalar best = elbo(mean, sd, m0, v);
        for (int round = 0, failures = 0; round < 200 && failures < 10; round++) {
            Scalar centre = best;
            double step = Math.scalb(1.0, -failures);
            for (int i = 0; i < 9; i++) {
                Scalar next = elbo(
                        centre.mean() + (i / 3 - 1) * step * centre.sd(),
                        centre.sd() * Math.exp((i % 3 - 1) * step / 2),
                        m0,
                        v);
                best = next.logLikelihood() > best.logLikelihood() ? next : best;
            }
            failures += best.equals(centre) ? 1 : 0;
        }
        return best;
    }

    private Scalar elbo(double mean, double sd, double m0, double v) {
        double centre = formula.of.applyAsDouble(mean);
        double excess = 0;
        for (int i = -600; i <= 600; i++) {
            double t = i / 100.0;
            excess += Math.exp(-t * t / 2) * (formula.of.applyAsDouble(mean + sd * t) - centre);
        }
        double divergence = ((Math.pow(mean - m0, 2) + sd * sd) / v - 1 - Math.log(sd * sd / v)) / 2;
        return new Scalar(mean, sd, -ETA * (centre + excess / 100 / Math.sqrt(2 * Math.PI)) - divergence);
    }
}
