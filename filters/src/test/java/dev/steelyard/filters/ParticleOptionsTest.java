package dev.steelyard.filters;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import dev.steelyard.filters.internal.WeightedSample;
import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Place;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The promises that every variant of the particle filter keeps. */
class ParticleOptionsTest {
    private static final int MANY = 10_000;
    // Five standard errors of a mean, in standard deviations, if a tenth of the particles are effective.
    private static final double ERROR = 5 / Math.sqrt(MANY / 10.0);
    private static final double[][] R = {{4, 1}, {1, 2}};
    private static final LinearMotion MOTION =
            Motions.constantVelocity(List.of("x", "y"), new double[][] {{1, 0.4}, {0.4, 0.5}});
    private static final Prior PRIOR = Prior.independent(new double[] {0, 0, 1, 0}, new double[] {2, 2, 1, 1});
    private static final LinearSensor GPS = Sensors.position(MOTION, 1)
            .withNoise(R)
            .named("gps", "east", "north")
            .withBias(0.5, 0);
    // The same, with nothing to show that it is linear.
    private static final GaussianSensor OPAQUE = Sensors.gaussian(
                    List.of("east", "north"), (x, reading, y) -> System.arraycopy(x, 0, y, 0, 2), R)
            .withBias(0.5, 0);
    // Its slope in the velocity depends on the position, so each Kalman belief needs its own covariance.
    private static final Sensor DOPPLER = Sensors.rangeRate(MOTION, Place.at(30, 40), 1);
    private static final Model LINEAR = Model.of(MOTION, PRIOR, GPS);

    record Variant(UnaryOperator<ParticleMethod> options, Model model) {
        ParticleMethod method(int particles) {
            return options.apply(Filters.particle(particles));
        }

        Sensor sensor() {
            return model.sensors().get(0);
        }

        Belief follow(Filter filter, Belief belief, int from, int to) {
            for (int t = from; t < to; t++) {
                filter.observe(belief, t, sensor(), reading(t));
                if (model.sensors().contains(DOPPLER)) {
                    filter.observe(belief, t, DOPPLER, -0.5);
                }
            }
            return belief;
        }
    }

    static Stream<Named<Variant>> variants() {
        Model opaque = Model.of(MOTION, PRIOR, OPAQUE);
        UnaryOperator<ParticleMethod> marginal = method -> method.raoBlackwellised("x_rate", "y_rate", "east_bias");
        return Stream.of(
                named("optimal", new Variant(ParticleMethod::guided, LINEAR)),
                named("linearised", new Variant(ParticleMethod::guided, opaque)),
                named("auxiliary", new Variant(ParticleMethod::auxiliary, LINEAR)),
                named("regularised", new Variant(ParticleMethod::regularised, LINEAR)),
                named(
                        "all three",
                        new Variant(method -> method.guided().auxiliary().regularised(), opaque)),
                named("velocities", new Variant(method -> method.raoBlackwellised("y_rate", "x_rate"), LINEAR)),
                named("velocities and bias", new Variant(marginal, opaque)),
                named("a covariance each", new Variant(marginal, Model.of(MOTION, PRIOR, GPS, DOPPLER))),
                named(
                        "bias, regularised",
                        new Variant(
                                method -> method.raoBlackwellised("east_bias").regularised(), LINEAR)));
    }

    @ParameterizedTest
    @MethodSource("variants")
    void agreesWithKalman(Variant variant) {
        Filter kalman = Filters.kalman().eta(0.8).bind(LINEAR);
        Filter particle = variant.method(MANY).eta(0.8).bind(variant.model);
        Belief exact = kalman.start();
        Belief cloud = particle.start();
        for (int t = 0; t < 8; t++) {
            // Two of the readings have the same time.
            double time = t == 4 ? 3 : t;
            Update expected = kalman.observe(exact, time, GPS, reading(t));
            Update actual = particle.observe(cloud, time, variant.sensor(), reading(t));
            assertThat(actual.logLikelihood()).isCloseTo(expected.logLikelihood(), within(ERROR / 2));
            assertThat(Math.sqrt(actual.nis())).isCloseTo(Math.sqrt(expected.nis()), within(ERROR));
            assertThat(actual.dof()).isEqualTo(expected.dof());
        }
        assertAgree(cloud, exact);
        assertAgree(particle.forecast(cloud, 9), kalman.forecast(exact, 9));
        double[][] expected = kalman.expect(exact, 9, GPS).covariance();
        assertThat(particle.expect(cloud, 9, variant.sensor()).covariance()[0][0] / expected[0][0])
                .isCloseTo(1, within(1.5 * ERROR));
        WeightedSample sample = Objects.requireNonNull(cloud.estimate.sample());
        for (int s = 0; s < exact.states().size(); s++) {
            int state = s;
            double variance = IntStream.range(0, MANY)
                    .mapToDouble(p -> sample.weights()[p] * Math.pow(sample.states()[p][state] - exact.mean(state), 2))
                    .sum();
            assertThat(Math.sqrt(variance) / exact.sd(s)).isCloseTo(1, within(ERROR));
        }
        double[][] covariance = {{2, 0, 1, 0}, {0, 1, 0, -0.5}, {1, 0, 1, 0}, {0, -0.5, 0, 3}};
        kalman.set(exact, new double[] {5, 6, 7, 8}, covariance);
        particle.set(cloud, new double[] {5, 6, 7, 8}, covariance);
        assertAgree(cloud, exact);
    }

    @ParameterizedTest
    @MethodSource("variants")
    void theBitsSurviveThreadsCopyingAndSaving(Variant variant) {
        ParticleMethod method = variant.method(2100).resampleBelow(0.9);
        Filter one = method.bind(variant.model);
        Filter three = method.threads(3).bind(variant.model);
        byte[] expected = variant.follow(one, one.start(), 0, 5).save();
        Belief half = variant.follow(three, three.start(), 0, 3);
        half.covariance();
        half.estimate.sample();
        assertThat(variant.follow(one, half.copy(), 3, 5).save()).isEqualTo(expected);
        assertThat(variant.follow(one, one.restore(half.save()), 3, 5).save()).isEqualTo(expected);
        assertThat(variant.follow(three, half, 3, 5).save()).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("variants")
    void aGatedReadingLeavesThePredictedCloud(Variant variant) {
        Filter filter = variant.method(300).gate(20).bind(variant.model);
        Belief belief = variant.follow(filter, filter.start(), 0, 3);
        for (double far : new double[] {50, 1e200}) {
            for (int later = 0; later < 2; later++) {
                double time = belief.time() + later;
                byte[] coasted = filter.forecast(belief, time).save();
                assertThat(filter.observe(belief, time, variant.sensor(), far, 0)
                                .status())
                        .isEqualTo(Status.GATED);
                assertThat(belief.save()).isEqualTo(coasted);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("variants")
    void aRefusedCallChangesNothing(Variant variant) {
        Motion failing = Motions.gaussian(
                MOTION.states(),
                (x, step, next) -> {
                    System.arraycopy(x, 0, next, 0, next.length);
                    next[0] += step.time() == 3.5 ? NaN : x[2];
                },
                MOTION.processNoise(1));
        Sensor broken = Sensors.gaussian(
                        List.of("z"), (x, reading, y) -> y[0] = reading.time() == 3.25 ? NaN : x[2], new double[][] {{1}
                        })
                .named("broken");
        List<Sensor> sensors = Stream.concat(variant.model.sensors().stream(), Stream.of(broken))
                .toList();
        Filter filter = variant.method(300).resampleBelow(1).bind(Model.of(failing, PRIOR, sensors));
        byte[] expected = variant.follow(filter, filter.start(), 0, 6).save();
        Belief belief = variant.follow(filter, filter.start(), 0, 3);
        byte[] before = belief.save();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.observe(belief, 3.5, variant.sensor(), 1, 1))
                .withMessageContaining("the motion");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.observe(belief, 3.25, broken, 1))
                .withMessageContaining("sensor broken");
        assertThat(belief.save()).isEqualTo(before);
        assertThat(variant.follow(filter, belief, 3, 6).save()).isEqualTo(expected);
    }

    static void assertAgree(Belief cloud, Belief exact) {
        for (int i = 0; i < exact.states().size(); i++) {
            double error = ERROR * exact.sd(i);
            assertThat(cloud.mean(i)).isCloseTo(exact.mean(i), within(error));
            for (int j = 0; j <= i; j++) {
                assertThat(cloud.covariance(i, j)).isCloseTo(exact.covariance(i, j), within(1.5 * error * exact.sd(j)));
            }
        }
        int last = exact.states().size() - 1;
        assertThat(cloud.quantile(last, 0.8))
                .isCloseTo(exact.quantile(last, 0.8), within(1.5 * ERROR * exact.sd(last)));
    }

    private static double[] reading(int t) {
        return new double[] {t == 2 ? NaN : t + 1.5 * Math.sin(t), t == 5 ? NaN : Math.cos(2 * t)};
    }
}
