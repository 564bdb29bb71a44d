package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.TangentPlane;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KalmanTest {
    private static final Prior CERTAIN_ZERO = Prior.gaussian(new double[1], new double[1][1]);
    private static final double[][] ONE = {{1}};

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void matchesTheTextbookWithMissingComponentsAndNoisePerReading(int states) {
        Random random = new Random(states);
        for (int components = 1; components <= 5; components++) {
            Problem problem = Problem.random(states, components, random);
            Sensor sensor = problem.sensor();
            Filter filter = Filters.kalman().bind(Model.of(problem.motion(), problem.prior(), sensor));
            Belief belief = filter.start();
            Textbook textbook = problem.textbook();
            for (int t = 0; t < 20; t++) {
                double[] y = problem.reading(random, 0.25);
                Reading reading = Reading.of(sensor).at(t).values(y);
                Mat r = t % 3 == 1 ? Mat.covariance(components, random) : problem.r();
                filter.observe(belief, t % 3 == 1 ? reading.noise(r.rows()) : reading);
                textbook.update(problem.h(), r, y);
                textbook.assertMatches(belief);
                if (filter.lastUpdate().dof() > 0) {
                    assertClose(filter.lastUpdate().nis(), textbook.s.distance(textbook.innovation), 1e-9);
                }
                textbook.predict(problem.f(), problem.q());
            }
        }
    }

    @Test
    void aDiscreteControlActsOnTheStepThatLeadsToItsReading() {
        assertClose(driven(Motions.linear(ONE, new double[1][1]).withControls(ONE)), Mat.column(0, 10, 20, 120), 1e-14);
    }

    @Test
    void aContinuousControlIsHeldFromItsReadingOnward() {
        assertClose(
                driven(Motions.continuous(new double[1][1], new double[1][1]).withControls(ONE)),
                Mat.column(0, 2, 22, 42),
                1e-14);
    }

    @Test
    void aPeriodTakesSeveralStepsOverAGapEachWithItsOffset() {
        Problem problem = Problem.random(3, 1, new Random(1));
        Mat offset = Mat.column(1, -2, 3);
        Filter filter = Filters.kalman()
                .bind(Model.of(
                        problem.motion().withPeriod(0.1).withOffset(offset.flat()), problem.prior(), problem.sensor()));
        Belief belief = filter.start();
        filter.predict(belief, 0);
        filter.predict(belief, 0.7);
        Textbook textbook = problem.textbook();
        for (int step = 0; step < 7; step++) {
            textbook.predict(problem.f(), problem.q());
            textbook.mean = textbook.mean.plus(offset);
        }
        textbook.assertMatches(belief);
    }

    @Test
    void aBiasIsAConstantStateAndAnOffsetIsSubtracted() {
        Motion motion = Motions.randomWalk(List.of("level"), 0.5);
        Sensor cheap =
                Sensors.position(motion, 1).named("cheap", "gauge").withBias(3).withOffset(100);
        Sensor good = Sensors.position(motion, 2).named("good");
        Model model = Model.of(motion, Prior.gaussian(new double[1], ONE), cheap, good);
        assertThat(model.states()).containsExactly("level", "gauge_bias");
        Filter filter = Filters.kalman().bind(model);
        Belief belief = filter.start();
        Textbook textbook = new Textbook(Mat.column(0, 0), Mat.diagonal(1, 9));
        for (int t = 0; t < 10; t++) {
            filter.observe(belief, t, cheap, 105 + Math.sin(t));
            filter.observe(belief, t, good, Math.cos(t));
            textbook.update(Mat.of(new double[][] {{1, 1}, {1, 0}}), Mat.diagonal(1, 4), 5 + Math.sin(t), Math.cos(t));
            textbook.assertMatches(belief);
            textbook.predict(Mat.identity(2), Mat.diagonal(0.5, 0));
        }
    }

    @Test
    void latitudeAndLongitudeAreReadAsMetresOnThePlane() {
        Motion motion = Motions.constantVelocity(2, 1);
        Sensor fix = Sensors.latLon(motion, TangentPlane.at(0, 0), 5);
        Filter filter = Filters.kalman().bind(Model.of(motion, Prior.diffuse(), fix));
        Belief belief = filter.start();
        assertThat(filter.observe(belief, 0, fix, 0, NaN).status()).isEqualTo(Status.PREDICTED);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.observe(belief, 1, fix, 95, 0))
                .withMessageContaining("lat-lon: latitude 95.0");
        filter.observe(belief, 1, fix, 0, 1);
        assertClose(
                new double[] {belief.mean(0), belief.mean(1), belief.sd(0)},
                Mat.column(6378137 * Math.sin(Math.toRadians(1)), 0, 5),
                1e-9);
    }

    @Test
    void anExactReadingKeepsARealVarianceThatIsTinyBesideThePrior() {
        Sensor difference = Sensors.linear(new double[][] {{1, -1}}, ONE).named("difference");
        Sensor exact = Sensors.linear(new double[][] {{0, 1}}, new double[1][1]);
        Filter filter = Filters.kalman()
                .bind(Model.of(
                        Motions.randomWalk(List.of("a", "b"), 0),
                        Prior.independent(new double[2], new double[] {1e12, 1e12}),
                        difference,
                        exact));
        Belief belief = filter.start();
        filter.observe(belief, 0, difference, 3);
        filter.observe(belief, 0, exact, 4);
        assertClose(belief.mean(), Mat.column(7, 4), 1e-12);
        assertClose(belief.covariance(), Mat.diagonal(1, 0), 1e-12);
    }

    @Test
    void oneSensorsGateLeavesTheOthersAlone() {
        Sensor first = Sensors.linear(ONE, ONE).named("first");
        Sensor second = Sensors.linear(ONE, ONE).named("second");
        Filter filter =
                Filters.kalman().gate(first, 9).bind(Model.of(Motions.linear(ONE, ONE), CERTAIN_ZERO, first, second));
        assertThat(filter.observe(filter.start(), 0, first, 2.99).status()).isEqualTo(Status.UPDATED);
        assertThat(filter.observe(filter.start(), 0, first, 3.01).status()).isEqualTo(Status.GATED);
        assertThat(filter.observe(filter.start(), 0, second, 30).status()).isEqualTo(Status.UPDATED);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5, 7, 9})
    void exactReadingsThatRepeatAreSkippedAndThoseThatContradictAreRefused(int states) {
        Random random = new Random(states);
        for (int run = 0; run < 30; run++) {
            int components = 1 + run % states;
            Problem problem = Problem.random(states, components, random);
            Sensor exact = problem.sensor().withNoise(new double[components][components]);
            Filter filter = Filters.kalman().bind(Model.of(problem.motion(), problem.prior(), exact));
            Belief belief = filter.start();
            double[] y = problem.reading(random, 0);
            filter.observe(belief, 0, exact, y);
            assertClose(y, problem.h().times(Mat.column(belief.mean())), 1e-9);
            assertKnown(filter, belief, exact, 0, y);
        }
    }

    // With Q = 0 the first exact positions fix the whole path.
    @ParameterizedTest
    @CsvSource({"1, 0", "1, 1", "1, 1000", "1, 1e6", "2, 0", "2, 1", "2, 1000", "2, 1e6"})
    void exactReadingsOfAnExactPathAtUnevenTimes(int derivatives, double priorSd) {
        Motion motion = derivatives == 1 ? Motions.constantVelocity(1, 0) : Motions.constantAcceleration(1, 0);
        double[] sd = new double[derivatives + 1];
        Arrays.fill(sd, priorSd);
        Sensor exact = Sensors.position(motion, 0);
        Filter filter = Filters.kalman()
                .bind(Model.of(
                        motion, priorSd == 0 ? Prior.diffuse() : Prior.independent(new double[sd.length], sd), exact));
        Random random = new Random(1);
        for (int run = 0; run < 50; run++) {
            Belief belief = filter.start();
            double t = 0;
            for (int step = 0; step < 12; step++, t += 0.1 + random.nextDouble()) {
                double y = 0.3 + 0.7 * t + (derivatives - 1) * 0.1 * t * t;
                if (step > derivatives) {
                    assertKnown(filter, belief, exact, t, y);
                } else {
                    filter.observe(belief, t, exact, y);
                }
            }
            assertClose(
                    belief.mean(0),
                    0.3 + 0.7 * belief.time() + (derivatives - 1) * 0.1 * belief.time() * belief.time(),
                    1e-11);
        }
    }

    private static void assertKnown(Filter filter, Belief belief, Sensor exact, double time, double... y) {
        double[] wrong = y.clone();
        wrong[y.length - 1] += 1e-3;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.observe(belief, time, exact, wrong))
                .withMessageContaining("known exactly");
        Update update = filter.observe(belief, time, exact, y);
        assertThat(update.dof()).isZero();
        assertThat(update.logLikelihood()).isZero();
    }

    /** The means at times 0, 2, 4 and 6, under the controls 1, 10, none and 100. */
    private static double[] driven(Motion motion) {
        Sensor sensor = Sensors.linear(ONE, ONE);
        Filter filter = Filters.kalman().bind(Model.of(motion, CERTAIN_ZERO, sensor));
        Belief belief = filter.start();
        double[] controls = {1, 10, NaN, 100};
        return IntStream.range(0, 4)
                .mapToDouble(i -> {
                    filter.observe(belief, Reading.of(sensor).at(2 * i).control(controls[i]));
                    return belief.mean(0);
                })
                .toArray();
    }
}
