package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiffuseStartTest {
    @ParameterizedTest
    @ValueSource(strings = {"dense", "singular F", "sparse", "bias"})
    void matchesGeneralisedLeastSquares(String kind) {
        Random random = new Random(3);
        for (int run = 0; run < 60; run++) {
            int states = 2 + run % 4;
            int components = 1 + run % 3;
            Problem problem = shaped(kind, Problem.random(states, components, random), random);
            boolean biased = kind.equals("bias");
            Sensor sensor = problem.sensor().withBias(biased ? 2 : 0);
            Filter filter = Filters.kalman().bind(Model.of(problem.motion(), Prior.diffuse(), sensor));
            Belief belief = filter.start();
            LeastSquares reference = new LeastSquares(problem, biased ? components : 0);
            for (int t = 0; t < 8; t++) {
                double[] y = problem.reading(random, 0.25);
                filter.observe(belief, t, sensor, y);
                reference.update(y);
                reference.assertMatches(belief);
                reference.predict();
            }
        }
    }

    @Test
    void doesNotDependOnTheUnits() {
        Random random = new Random(4);
        Mat units = Mat.diagonal(1e-8, 1, 1e9, 1e-3);
        Mat back = Mat.diagonal(1e8, 1, 1e-9, 1e3);
        for (int run = 0; run < 50; run++) {
            Problem problem = Problem.random(4, 1 + run % 3, random);
            Sensor plainSensor = problem.sensor();
            Sensor mixedSensor =
                    Sensors.linear(problem.h().times(back).rows(), problem.r().rows());
            Filter plain = Filters.kalman().bind(Model.of(problem.motion(), Prior.diffuse(), plainSensor));
            Filter mixed = Filters.kalman()
                    .bind(Model.of(
                            Motions.linear(
                                    units.times(problem.f()).times(back).rows(),
                                    units.around(problem.q()).rows()),
                            Prior.diffuse(),
                            mixedSensor));
            Belief expected = plain.start();
            Belief actual = mixed.start();
            for (int t = 0; t < 6; t++) {
                double[] y = problem.reading(random, 0);
                plain.observe(expected, t, plainSensor, y);
                mixed.observe(actual, t, mixedSensor, y);
                assertThat(actual.isDetermined()).isEqualTo(expected.isDetermined());
            }
            assertClose(expected.mean(), back.times(Mat.column(actual.mean())), 1e-8);
            assertClose(expected.covariance(), back.around(Mat.of(actual.covariance())), 1e-8);
            assertClose(actual.logLikelihood(), expected.logLikelihood(), 1e-8);
        }
    }

    @Test
    void onePositionDeterminesThePositionAndTwoTheRate() {
        Motion motion = Motions.constantVelocity(1, 0);
        Sensor sensor = Sensors.position(motion, 2);
        Filter filter = Filters.kalman().bind(Model.of(motion, Prior.diffuse(), sensor));
        Belief belief = filter.start();
        assertThat(filter.observe(belief, 0, sensor, 10).dof()).isZero();
        assertThat(belief).hasToString("x = 10.0 +/- 2.0, x_rate = unknown");
        filter.observe(belief, 2, sensor, 16);
        assertClose(belief.mean(), Mat.column(16, 3), 1e-14);
        assertClose(belief.covariance(), Mat.of(new double[][] {{4, 2}, {2, 2}}), 1e-14);
        assertClose(belief.quantile(0, 0.975), 16 + 2 * 1.959963984540054, 1e-12);
        assertThat(belief.logLikelihood()).isZero();
    }

    private static Problem shaped(String kind, Problem dense, Random random) {
        int n = dense.f().rows().length;
        Mat f = dense.f().times(0.3).plus(Mat.identity(n));
        Mat h = dense.h();
        if (kind.equals("singular F")) {
            f = Mat.random(n, 1, random).times(Mat.random(1, n, random));
        }
        if (kind.equals("sparse")) {
            double[][] chain = Mat.identity(n).rows();
            chain[0][1] = 1;
            f = Mat.of(chain);
            h = Mat.of(Arrays.stream(h.rows())
                    .map(row -> Arrays.stream(row).map(Math::rint).toArray())
                    .toArray(double[][]::new));
        }
        return new Problem(f, dense.q(), h, dense.r(), dense.mean(), dense.covariance());
    }

    /** A filter that is told the first state z, with the regression of its innovations on z beside it. */
    private static final class LeastSquares {
        private final Mat f;
        private final Mat q;
        private final Mat h;
        private final Mat r;
        private final Textbook given;
        private Mat slope;
        private final List<double[]> design = new ArrayList<>();
        private final List<double[]> response = new ArrayList<>();

        LeastSquares(Problem problem, int biases) {
            int n = problem.f().rows().length;
            double[][] units = Mat.identity(n + biases).rows();
            slope = Mat.of(Arrays.copyOf(units, n)).t();
            Mat constants = Mat.identity(n + biases).minus(slope.times(slope.t()));
            f = slope.around(problem.f()).plus(constants);
            q = slope.around(problem.q());
            Mat moving = problem.h().times(slope.t());
            h = biases == 0 ? moving : moving.plus(Mat.of(Arrays.copyOfRange(units, n, n + biases)));
            r = problem.r();
            given = new Textbook(Mat.column(new double[n + biases]), constants.times(4));
            design.add(new double[n]);
            response.add(new double[1]);
        }

        void predict() {
            given.predict(f, q);
            slope = f.times(slope);
        }

        void update(double[] y) {
            if (Arrays.stream(y).allMatch(Double::isNaN)) {
                return;
            }
            given.update(h, r, y);
            Mat x = given.present.times(h).times(slope);
            Mat root = given.s.cholesky();
            design.addAll(List.of(root.solve(x).rows()));
            response.addAll(List.of(root.solve(given.innovation).rows()));
            slope = slope.minus(given.gain.times(x));
        }

        void assertMatches(Belief belief) {
            Mat x = Mat.of(design.toArray(double[][]::new));
            Mat estimator = slope.times(x.pseudoInverse());
            Mat mean = given.mean.plus(estimator.times(Mat.of(response.toArray(double[][]::new))));
            Mat covariance = given.covariance.plus(estimator.times(estimator.t()));
            // A state is determined if its estimate is unbiased whatever z is.
            double[][] bias = estimator.times(x).minus(slope).rows();
            for (int i = 0; i < bias.length; i++) {
                boolean determined = Arrays.stream(bias[i]).allMatch(entry -> Math.abs(entry) < 1e-8);
                assertThat(Double.isFinite(belief.mean(i))).isEqualTo(determined);
                if (determined) {
                    assertThat(belief.mean(i)).isCloseTo(mean.get(i, 0), within(1e-7 * belief.sd(i)));
                }
                for (int j = 0; determined && j <= i; j++) {
                    if (Double.isFinite(belief.mean(j))) {
                        assertThat(belief.covariance(i, j))
                                .isCloseTo(covariance.get(i, j), within(1e-7 * belief.sd(i) * belief.sd(j)));
                    }
                }
            }
        }
    }
}
