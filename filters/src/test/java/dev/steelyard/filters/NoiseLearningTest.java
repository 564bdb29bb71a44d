package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import dev.steelyard.models.Simulation;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoiseLearningTest {
    private static final Mat R = Mat.of(new double[][] {{4, 1}, {1, 2}});
    private static final Prior PRIOR = Prior.independent(new double[4], new double[] {10, 10, 2, 2});
    private static final Motion MOTION = Motions.constantVelocity(2, 0.1);
    private static final LinearSensor TRUE_SENSOR = Sensors.position(MOTION, 1).withNoise(R.rows());
    private static final int RUNS = 100;

    @ParameterizedTest
    @CsvSource({"false, 0", "false, 0.3", "true, 0", "true, 0.3"})
    void matchesTheEquationsInCovarianceForm(boolean trusted, double missing) {
        Random random = new Random(1);
        for (int run = 0; run < 12; run++) {
            Problem problem = Problem.random(1 + run % 3, 1 + run % 4, random);
            Sensor sensor = problem.sensor();
            Filter filter = (trusted ? Filters.noiseLearning().weight(7).forgetting(0.9) : Filters.noiseLearning())
                    .bind(Model.of(problem.motion(), problem.prior(), sensor));
            Belief belief = filter.start();
            Textbook textbook = problem.textbook();
            Mat r = problem.r();
            double weight = trusted ? 7 : 1;
            for (int t = 0, k = 0; t < 30; t++) {
                double[] y = problem.reading(random, missing);
                if (filter.observe(belief, t, sensor, y).status() == Status.UPDATED) {
                    k++;
                    textbook.update(problem.h(), r, y);
                    // B = R + R E' (u u' - S^-1) E R
                    Mat u = textbook.s.solve(textbook.innovation);
                    Mat b = r.plus(
                            r.times(textbook.present.t()).around(u.times(u.t()).minus(textbook.s.inverse())));
                    weight = (trusted ? 0.9 : Math.min(0.98, (k + 1.0) / (k + 9))) * weight + 1;
                    r = r.plus(b.minus(r).times(1 / weight));
                    r = r.plus(r.t()).times(0.5);
                }
                textbook.assertMatches(belief);
                assertClose(belief.noise(sensor).orElseThrow(), r, 1e-9);
                textbook.predict(problem.f(), problem.q());
            }
        }
    }

    // One run's R rests on about 100 readings, so its relative error is near 0.17, and that of 40 runs under 0.03.
    @ParameterizedTest
    @ValueSource(doubles = {100, 0.01})
    void learnsTheNoiseFromAGuessThatIsFarOff(double factor) {
        Sensor sensor = TRUE_SENSOR.withNoise(R.times(factor).rows());
        Filter filter = Filters.noiseLearning().bind(Model.of(MOTION, PRIOR, sensor));
        Mat mean = R.times(0);
        for (int run = 0; run < 40; run++) {
            Simulation truth = Simulation.of(Model.of(MOTION, PRIOR, TRUE_SENSOR), run);
            Belief belief = filter.start();
            for (int t = 0; t < 400; t++) {
                Reading y = truth.read(t, TRUE_SENSOR);
                filter.observe(belief, t, sensor, y.value(0), y.value(1));
            }
            mean = mean.plus(Mat.of(belief.noise(sensor).orElseThrow()).times(1.0 / 40));
        }
        assertClose(R.solve(mean).rows(), Mat.identity(2), 0.12);
    }

    @Test
    void aReadingWithItsOwnNoiseTeachesNothingAboutTheSensors() {
        Filter filter = Filters.noiseLearning().bind(Model.of(MOTION, PRIOR, TRUE_SENSOR));
        Belief belief = filter.start();
        filter.observe(belief, Reading.of(TRUE_SENSOR).at(0).values(20, 30).sd(10, 10));
        assertClose(belief.mean(), Mat.column(10, 15, 0, 0), 1e-14);
        assertClose(belief.noise(TRUE_SENSOR).orElseThrow(), R, 0);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 100, 0.01})
    void warnsOfARunawayWhenQIsTooSmall(double guess) {
        assertThat(runsWarned(0.01, guess, 1)).isEqualTo(RUNS);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "100, 1", "0.01, 1", "1, 25"})
    void staysQuietWhenQIsRight(double guess, double jump) {
        assertThat(runsWarned(1, guess, jump)).isZero();
    }

    /** The filter is told Q and R times these factors, and the true R jumps half way through 1000 readings. */
    private static long runsWarned(double qFactor, double rFactor, double jump) {
        Sensor sensor = TRUE_SENSOR.withNoise(R.times(rFactor).rows());
        Filter filter =
                Filters.noiseLearning().bind(Model.of(Motions.constantVelocity(2, 0.1 * qFactor), PRIOR, sensor));
        int warned = 0;
        for (int run = 0; run < RUNS; run++) {
            Simulation truth = Simulation.of(Model.of(MOTION, PRIOR, TRUE_SENSOR), run);
            Reading y = Reading.of(TRUE_SENSOR);
            Belief belief = filter.start();
            for (int t = 0; t < 1000; t++) {
                truth.read(t == 500 ? y.at(t).noise(R.times(jump).rows()) : y.at(t));
                if (filter.observe(belief, t, sensor, y.value(0), y.value(1))
                        .warning()
                        .filter(text -> text.contains("Q is too small"))
                        .isPresent()) {
                    warned++;
                    break;
                }
            }
        }
        return warned;
    }
}
