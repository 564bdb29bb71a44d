package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExplanationTest {
    private static final Motion MOTION = Motions.constantVelocity(2, 0.1);
    private static final LinearSensor GPS = Sensors.position(MOTION, 1)
            .withNoise(new double[][] {{4, 1}, {1, 2}})
            .named("gps");
    private static final Prior PRIOR = Prior.gaussian(
            new double[] {10, 20, 1, -1},
            Mat.of(new double[][] {{4, 1}, {1, 1}}).kron(Mat.identity(2)).rows());

    @Test
    void theWorkedExample() {
        Explanation explanation = first(Filters.kalman(), PRIOR, GPS, 13, 18);
        assertClose(explanation.posterior(), Mat.column(550, 864).times(1.0 / 47), 1e-14);
        assertClose(
                explanation.readingWeight(),
                Mat.of(new double[][] {{24, -4}, {-4, 32}}).times(1.0 / 47),
                1e-14);
        assertClose(shares(explanation), Mat.column(24, 32, 6, 8).times(1.0 / 47), 1e-14);
        assertClose(explanation.priorSampleSizes(), Mat.column(0.3964, 1.1036), 5e-5);
        assertClose(explanation.priorSampleSize(), 2 * 47.0 / 56 - 1, 1e-14);
        assertClose(explanation.expectedInformationGain(), 0.9521, 5e-5);
        assertClose(explanation.informationGain(), 1.0454, 5e-5);
        assertClose(explanation.update().nis(), 98.0 / 47, 1e-14);
        assertClose(explanation.update().pValue(), 0.3526, 5e-5);
        assertThat(explanation.toString())
                .contains(
                        "worth 0.68 readings",
                        "40% of the weight and the reading 60%",
                        "x 51%, y 68%, x_rate 13%, y_rate 17%",
                        "1.5 bits",
                        "No conflict",
                        "35% of readings");
    }

    @Test
    void theIdentitiesHoldOnRandomProblems() {
        Random random = new Random(1);
        for (int run = 0; run < 360; run++) {
            int n = 1 + run % 6;
            Problem problem = Problem.random(n, 1 + run / 6 % 6, random);
            double[] y = problem.reading(random, run % 5 == 0 ? 0.4 : 0);
            y[0] = 1;
            Sensor sensor = problem.sensor();
            Filter filter = Filters.kalman().bind(Model.of(problem.motion(), problem.prior(), sensor));
            Explanation explanation = filter.explain(filter.start(), 0, sensor, y);
            Textbook after = problem.textbook();
            after.update(problem.h(), problem.r(), y);
            Mat weight = problem.h().times(after.gain).times(after.present);
            assertClose(explanation.prediction(), problem.h().times(problem.mean()), 1e-10);
            assertClose(explanation.posterior(), problem.h().times(after.mean), 1e-10);
            assertClose(explanation.readingWeight(), weight, 1e-10);
            assertClose(explanation.priorWeight(), Mat.identity(y.length).minus(weight), 1e-10);

            // Each kappa makes R - kappa H P H' singular, and the 1 / (kappa + 1) are the eigenvalues of H K.
            double[] kappas = explanation.priorSampleSizes();
            assertThat(kappas).hasSize(Math.min(n, explanation.update().dof())).isSorted();
            assertClose(Arrays.stream(kappas).map(k -> 1 / (k + 1)).sum(), weight.trace(), 1e-9);
            assertClose(explanation.priorSampleSize(), kappas.length / weight.trace() - 1, 1e-9);
            double g = (problem.covariance().logDeterminant() - after.covariance.logDeterminant()) / 2;
            assertClose(Arrays.stream(kappas).map(k -> Math.log1p(1 / k) / 2).sum(), g, 1e-9);
            assertClose(explanation.expectedInformationGain(), g, 1e-9);
            double kl = g
                    + (problem.covariance().solve(after.covariance).trace()
                                    - n
                                    + problem.covariance().distance(after.mean.minus(problem.mean())))
                            / 2;
            assertClose(explanation.informationGain(), kl, 1e-9);
            assertClose(
                    shares(explanation),
                    IntStream.range(0, n)
                            .mapToDouble(i -> 1
                                    - after.covariance.get(i, i)
                                            / problem.covariance().get(i, i))
                            .toArray(),
                    1e-10);
            assertClose(
                    explanation.update().pValue(),
                    ChiSquaredDistribution.of(explanation.update().dof())
                            .survivalProbability(after.s.distance(after.innovation)),
                    1e-9);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"KALMAN", "NIW", "NOISE_LEARNING"})
    void itForetellsTheUpdateAndChangesNothing(Subject subject) {
        Sensor sensor = Sensors.position(MOTION, 2).withOffset(5);
        Filter filter = subject.method.bind(Model.of(MOTION, Prior.diffuse(), sensor));
        Belief belief = filter.start();
        for (int t = 0; t < 12; t++) {
            double[] y = {t + 3 * Math.sin(2 * t), 4 * Math.cos(3 * t)};
            byte[] before = belief.save();
            Explanation explanation = filter.explain(belief, t, sensor, y);
            assertThat(belief.save()).isEqualTo(before);
            assertThat(filter.observe(belief, t, sensor, y))
                    .hasToString(explanation.update().toString());
            assertClose(explanation.posterior(), Mat.column(belief.mean(0) + 5, belief.mean(1) + 5), 1e-10);
            if (t >= 2) {
                assertClose(
                        explanation.posterior(),
                        Mat.of(explanation.priorWeight())
                                .times(Mat.column(explanation.prediction()))
                                .plus(Mat.of(explanation.readingWeight()).times(Mat.column(y))),
                        1e-10);
            }
            assertThat(explanation.toString().contains("noise learnt"))
                    .isEqualTo(subject != Subject.KALMAN && t >= (subject == Subject.NIW ? 2 : 3));
        }
    }

    @Test
    void aDiffuseStartGivesTheReadingAllTheWeight() {
        Explanation explanation = first(Filters.kalman(), Prior.diffuse(), GPS, 13, 18);
        assertClose(explanation.readingWeight(), Mat.identity(2), 1e-14);
        assertThat(explanation.prediction()).containsOnly(NaN);
        assertThat(explanation.priorSampleSize()).isZero();
        assertThat(explanation.informationGain()).isInfinite();
        assertThat(explanation.toString())
                .contains("no prediction yet", "first time: x, y.", "Still unknown: x_rate, y_rate.")
                .doesNotContain("100%");
    }

    @Test
    void aPartlyDiffuseStartSaysWhichComponentHadNoPrediction() {
        Filter filter = Filters.kalman().bind(Model.of(MOTION, Prior.diffuse(), GPS));
        Belief belief = filter.start();
        filter.observe(belief, 0, GPS, 12, NaN);
        Explanation explanation = filter.explain(belief, 0, GPS, 13, 18);
        assertClose(explanation.priorSampleSizes(), Mat.column(0, 1), 1e-12);
        assertThat(explanation.toString()).contains("no prediction yet for y");
    }

    @Test
    void anExactReadingGetsAllTheWeight() {
        Explanation explanation = first(Filters.kalman(), PRIOR, GPS.withNoise(new double[2][2]), 13, 18);
        assertClose(explanation.posterior(), Mat.column(13, 18), 1e-14);
        assertClose(shares(explanation), Mat.column(1, 1, 0.25, 0.25), 1e-14);
        assertThat(explanation.toString()).contains("the reading was exact", "x 100%");
    }

    @Test
    void roundingErrorIsNotPrinted() {
        Random random = new Random(2);
        for (int run = 0; run < 20; run++) {
            Problem problem = Problem.random(4, 2, random);
            Sensor exact = problem.sensor().withNoise(new double[2][2]);
            Filter filter = Filters.kalman().bind(Model.of(MOTION, problem.prior(), exact));
            Belief belief = filter.start();
            assertThat(filter.explain(belief, 0, exact, 1, 2).toString()).doesNotContain("e-", "00000");
            filter.observe(belief, 0, exact, 1, 2);
            assertThat(filter.explain(belief, 0, exact, 1, 2).toString())
                    .contains("prediction was certain")
                    .doesNotContain("e-", "00000");
        }
    }

    @Test
    void aCertainPredictionKeepsAllTheWeight() {
        Explanation explanation = first(Filters.kalman(), Prior.gaussian(new double[4], new double[4][4]), GPS, 1, 1);
        assertThat(explanation.priorSampleSize()).isInfinite();
        assertThat(explanation.informationGain()).isZero();
        assertThat(explanation.toString()).contains("prediction was certain");
    }

    @Test
    void aGatedReadingHasNoWeight() {
        Explanation explanation = first(Filters.kalman().gate(13.8), PRIOR, GPS, 22, 18);
        assertClose(explanation.priorWeight(), Mat.identity(2), 0);
        assertThat(explanation.posterior()).isEqualTo(explanation.prediction());
        assertThat(explanation.isConflict()).isTrue();
        assertThat(explanation.toString()).contains("left out", "gate of 13.8", "Conflict:");
        assertThat(first(Filters.kalman().gate(1), PRIOR, GPS, 13, 18).toString())
                .contains("too tight");
    }

    @Test
    void missingComponentsAreNamed() {
        assertThat(first(Filters.kalman(), PRIOR, GPS, 13, NaN).toString())
                .contains("worth 1 reading,", "missing", "y 0%");
        assertThat(first(Filters.kalman(), PRIOR, GPS, NaN, NaN).toString()).contains("nothing was read");
    }

    @Test
    void aCloudIsExplainedByItsMoments() {
        Explanation exact = first(Filters.kalman(), PRIOR, GPS, 13, 18);
        Explanation cloud = first(Filters.particle(100_000), PRIOR, GPS, 13, 18);
        // The cloud's variances have a relative standard error of sqrt(2 / 100,000), or 0.45%.
        assertThat(cloud.priorSampleSize()).isCloseTo(exact.priorSampleSize(), withinPercentage(2));
        assertThat(cloud.toString()).contains("no exact weighted average");
    }

    @Test
    void aMixtureThatChangesItsMindClaimsNoOneWeight() {
        Filter filter = Filters.mixture(
                        Mode.named("calm"), Mode.named("wild").noiseScale(1e4).probability(0.001))
                .switching(0)
                .bind(Model.of(MOTION, PRIOR, GPS));
        Belief belief = filter.start();
        filter.observe(belief, 0, GPS, 10, 20);
        assertThat(filter.explain(belief, 1, GPS, 60, 20).toString())
                .contains("several possibilities", "wild 100%", "It moved x by")
                .doesNotContain("of the weight");
    }

    private static Explanation first(Method method, Prior prior, Sensor sensor, double... y) {
        Filter filter = method.bind(Model.of(MOTION, prior, sensor));
        return filter.explain(filter.start(), 0, sensor, y);
    }

    private static double[] shares(Explanation explanation) {
        return explanation.shares().values().stream()
                .mapToDouble(share -> share)
                .toArray();
    }
}
