package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.LogGamma;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NiwTest {
    private static final Mat F = Mat.of(new double[][] {{1, 1}, {0, 0.9}});
    private static final Mat Q = Mat.of(new double[][] {{0.1, 0.02}, {0.02, 0.05}});
    private static final Mat H = Mat.of(new double[][] {{1, 0.5}});
    private static final Mat C = Mat.diagonal(5, 2);

    @ParameterizedTest
    @CsvSource({"1, true, 1", "1, true, 0.9", "2, true, 1", "2, false, 1", "2, false, 0.9", "3, true, 0.95"})
    void matchesThePlainRecursionAndTheStudentDensity(int d, boolean byKind, double kept) {
        Random random = new Random(d);
        Mat r = Mat.covariance(d, random);
        Mat eye = Mat.identity(d);
        Sensor sensor = Sensors.linear(kron(H, eye, byKind), r.rows());
        Filter filter = Filters.niw()
                .weight(3)
                .forgetting(kept)
                .bind(Model.of(
                        Motions.linear(kron(F, eye, byKind), kron(Q, r, byKind)),
                        Prior.gaussian(new double[2 * d], kron(C, r, byKind)),
                        sensor));
        Belief belief = filter.start();
        Mat mean = Mat.of(new double[2][d]);
        Mat c = C;
        Mat psi = r.times(3);
        double weight = 3;
        for (int t = 0; t < 25; t++) {
            Mat y = Mat.random(d, 1, random).times(4);
            Update update = filter.observe(belief, t, sensor, y.flat());
            psi = psi.times(kept);
            weight *= kept;
            double s = H.around(c).get(0, 0) + 1;
            Mat e = y.minus(H.times(mean).t());
            double dof = weight + 2;
            Mat scale = psi.times(s / dof);
            assertClose(
                    update.logLikelihood(),
                    LogGamma.value((dof + d) / 2)
                            - LogGamma.value(dof / 2)
                            - (d * Math.log(dof * Math.PI)
                                            + scale.logDeterminant()
                                            + (dof + d) * Math.log1p(scale.distance(e) / dof))
                                    / 2,
                    1e-9);
            Mat gain = c.times(H.t()).times(1 / s);
            mean = mean.plus(gain.times(e.t()));
            c = c.minus(gain.times(gain.t()).times(s));
            psi = psi.plus(e.times(e.t()).times(1 / s));
            weight++;
            assertClose(belief.mean(), byKind ? mean : mean.t(), 1e-9);
            assertClose(belief.noise(sensor).orElseThrow(), psi.times(1 / weight), 1e-9);
            assertClose(belief.covariance(), Mat.of(kron(c, psi.times(1 / weight), byKind)), 1e-9);
            assertClose(
                    belief.quantile(0, 0.9),
                    mean.get(0, 0)
                            + Math.sqrt(c.get(0, 0) * psi.get(0, 0) / (weight + 2))
                                    * TDistribution.of(weight + 2).inverseCumulativeProbability(0.9),
                    1e-9);
            mean = F.times(mean);
            c = F.around(c).plus(Q);
        }
    }

    // The true noise is drawn from the filter's own prior: with d = 1, weight 1 and R = 1 it is 1 / chi-squared(3).
    @Test
    void pValuesAndQuantilesAreCalibrated() {
        Motion motion = Motions.randomWalk(List.of("level"), 0.3);
        Sensor sensor = Sensors.position(motion, 1);
        Filter filter =
                Filters.niw().bind(Model.of(motion, Prior.independent(new double[1], new double[] {2}), sensor));
        Random random = new Random(1);
        int runs = 4000;
        double rare = 0;
        double below = 0;
        for (int run = 0; run < runs; run++) {
            double sd = 1
                    / Math.sqrt(IntStream.range(0, 3)
                            .mapToDouble(i -> Math.pow(random.nextGaussian(), 2))
                            .sum());
            double level = 2 * sd * random.nextGaussian();
            Belief belief = filter.start();
            filter.observe(belief, 0, sensor, level + sd * random.nextGaussian());
            level += Math.sqrt(0.3) * sd * random.nextGaussian();
            rare += filter.observe(belief, 1, sensor, level + sd * random.nextGaussian())
                                    .pValue()
                            < 0.05
                    ? 1
                    : 0;
            below += level < belief.quantile(0, 0.05) ? 1 : 0;
        }
        double bound = 4 * Math.sqrt(0.05 * 0.95 / runs);
        assertThat(rare / runs).isCloseTo(0.05, within(bound));
        assertThat(below / runs).isCloseTo(0.05, within(bound));
    }

    @Test
    void aModelThatIsNotConjugateIsRefusedWithTheReason() {
        Motion motion = Motions.constantVelocity(2, 1);
        LinearSensor sensor = Sensors.position(motion, 1);
        Prior none = Prior.diffuse();
        Map.of(
                        "2 sensors",
                        Model.of(motion, none, sensor, sensor.named("other")),
                        "Q is not in proportion",
                        Model.of(
                                motion,
                                none,
                                sensor.withNoise(Mat.diagonal(1, 2).rows())),
                        "prior's covariance is not",
                        Model.of(motion, Prior.independent(new double[4], new double[] {1, 2, 1, 1}), sensor),
                        "no R of its own",
                        Model.of(motion, none, sensor.withNoisePerReading()),
                        "shared equally",
                        Model.of(motion, none, Sensors.direct(motion, List.of("x", "y", "x_rate"), 1)),
                        "H does not read",
                        Model.of(motion, none, Sensors.direct(motion, List.of("x", "y_rate"), 1)),
                        "F does not move",
                        Model.of(
                                Motions.linear(
                                        Mat.diagonal(1, 1, 1, 0.5).rows(),
                                        Mat.identity(4).rows()),
                                none,
                                sensor))
                .forEach((reason, model) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> Filters.niw().bind(model))
                        .withMessageContainingAll(reason, "noise-learning"));
    }

    private static double[][] kron(Mat small, Mat across, boolean byKind) {
        return (byKind ? small.kron(across) : across.kron(small)).rows();
    }
}
