package dev.steelyard.filters;

import static dev.steelyard.filters.Close.assertClose;
import static dev.steelyard.filters.ParticleOptionsTest.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Place;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is special to each option of the particle filter. */
class ParticleGainsTest {
    private static final int MANY = 10_000;
    private static final double[][] ONE = {{1}};
    private static final Prior UNIT = Prior.gaussian(new double[1], ONE);
    private static final Motion WALK = Motions.randomWalk(List.of("x"), 1);
    private static final Motion SAMPLED_WALK =
            Motions.general(List.of("x"), (x, step, random) -> x[0] += random.nextGaussian());
    private static final Motion SHIP = Motions.constantVelocity(2, 0.1);
    private static final Prior AT_SEA = Prior.independent(new double[] {-20, 10, 1, 0}, new double[] {2, 2, 1, 1});
    private static final Sensor RADAR = Sensors.rangeBearing(SHIP, Place.at(0, 0), 2, 0.02);

    @Test
    void theOptimalProposalGivesAKnownStateEqualWeightsAndTheExactLikelihoodThoughQIsSingular() {
        Motion motion = Motions.linear(new double[][] {{1, 1}, {0, 1}}, new double[][] {{0.25, 0.5}, {0.5, 1}});
        Sensor sharp = Sensors.linear(new double[][] {{1, 0}}, new double[][] {{1e-8}});
        Model model = Model.of(motion, Prior.gaussian(new double[] {0, 1}, new double[2][2]), sharp);
        Belief exact = run(Filters.kalman(), model, Double.NaN, 2.5);
        Belief cloud = run(Filters.particle(MANY).guided(), model, Double.NaN, 2.5);
        assertClose(cloud.effectiveSampleSize().orElseThrow(), MANY, 1e-9);
        assertClose(cloud.logLikelihood(), exact.logLikelihood(), 1e-9);
        assertAgree(cloud, exact);
    }

    @Test
    void aLinearisedProposalKeepsTheModeThatItsLinearisationMisses() {
        Sensor square = Sensors.gaussian(List.of("y"), (x, reading, y) -> y[0] = x[0] * x[0], new double[][] {{0.25}});
        Model model = Model.of(WALK, Prior.gaussian(new double[] {0.5}, new double[1][1]), square);
        DoubleUnaryOperator joint = x -> normal(x - 0.5, 1) * normal(1.5 - x * x, 0.25);
        double evidence = integral(joint);
        // Some five standard errors, if a fifth of the particles are effective.
        ParticleMethod guided = Filters.particle(10 * MANY).guided();
        for (Method method : List.of(guided, guided.auxiliary().resampleBelow(1))) {
            Belief cloud = run(method, model, Double.NaN, 1.5);
            assertClose(cloud.logLikelihood(), Math.log(evidence), 0.03);
            assertClose(cloud.mean(0), integral(x -> x * joint.applyAsDouble(x)) / evidence, 0.06);
        }
    }

    @Test
    void aLookAheadThatIsFarTooNarrowStillGivesAnUnbiasedLikelihood() {
        Sensor sharp = Sensors.linear(ONE, new double[][] {{0.01}});
        double exact = run(Filters.kalman(), Model.of(WALK, UNIT, sharp), Double.NaN, 1)
                .logLikelihood();
        Filter filter = Filters.particle(50).auxiliary().bind(Model.of(SAMPLED_WALK, UNIT, sharp));
        double[] ratios = IntStream.range(0, 4000)
                .mapToDouble(key -> {
                    Belief belief = filter.start("" + key);
                    filter.predict(belief, 0);
                    return Math.exp(filter.observe(belief, 1, sharp, 1).logLikelihood() - exact);
                })
                .toArray();
        // The bootstrap ratio's variance is 0.24, and the floor on the lift lets that grow at most about fivefold.
        assertThat(Arrays.stream(ratios).average().orElseThrow())
                .isCloseTo(1, within(4 * Math.sqrt(1.3 / ratios.length)));
    }

    @Test
    void lookingAheadLeavesMoreEffectiveParticles() {
        Motion slow = Motions.randomWalk(List.of("x"), 1e-4);
        Model model = Model.of(slow, UNIT, Sensors.position(slow, 0.1));
        // The defensive fifth is mostly wasted, and the rest have nearly equal weights. Without it 13% are effective.
        assertThat(run(Filters.particle(MANY).auxiliary(), model, Double.NaN, 0.5)
                        .effectiveSampleSize()
                        .orElseThrow())
                .isGreaterThan(0.7 * MANY);
    }

    @Test
    void regularisationLearnsAConstantFarMoreFinelyThanItsFirstDrawsAreSpaced() {
        Motion still = Motions.linear(new double[][] {{1, 0}, {0, 1}}, new double[2][2]);
        Sensor sensor = Sensors.linear(new double[][] {{1, 0}, {0, 1}}, new double[][] {{1, 0}, {0, 1}});
        Model model = Model.of(still, Prior.independent(new double[2], new double[] {3, 3}), sensor);
        Filter filter = Filters.particle(1000).regularised().bind(model);
        Belief belief = filter.start();
        for (int t = 0; t < 1000; t++) {
            filter.observe(belief, t, sensor, 2 + (t % 2 == 0 ? 1 : -1), -1);
        }
        double sd = 1 / Math.sqrt(1000 + 1 / 9.0);
        // Some ten resamplings each add an error of a twentieth of the standard deviation at that time.
        assertThat(belief.mean()).containsExactly(new double[] {2, -1}, within(0.5 * sd));
        assertThat(belief.sd(0) / sd).isCloseTo(1, within(0.3));
    }

    @Test
    void withEveryStateLinearOneParticleIsTheKalmanFilter() {
        Sensor sensor = Sensors.linear(new double[][] {{1, 2, 0, 1}}, ONE)
                .named("sum", "z")
                .withBias(2);
        Model model = Model.of(SHIP, AT_SEA, sensor);
        Belief exact = run(Filters.kalman(), model, 1, 3, 2, 5);
        Belief cloud =
                run(Filters.particle(1).raoBlackwellised(model.states().toArray(String[]::new)), model, 1, 3, 2, 5);
        assertClose(cloud.mean(), exact.mean(), 1e-10);
        assertClose(cloud.covariance(), Mat.of(exact.covariance()), 1e-10);
        assertClose(cloud.logLikelihood(), exact.logLikelihood(), 1e-10);
        assertClose(cloud.quantile(2, 0.9), exact.quantile(2, 0.9), 1e-10);
    }

    @Test
    void aCovarianceForEachParticleMatchesAGridOverTheSampledState() {
        // x' = a x + N(0, 1) and y = x + N(0, 1), with a unknown: given a, the Kalman filter is exact.
        Motion motion = Motions.gaussian(
                List.of("a", "x"),
                (x, step, next) -> {
                    next[0] = x[0];
                    next[1] = x[0] * x[1];
                },
                new double[][] {{0, 0}, {0, 1}});
        double[] y = {2, 1.5, 2.5, 1, 2};
        Model model = Model.of(
                motion,
                Prior.independent(new double[2], new double[] {1, 1}),
                Sensors.linear(new double[][] {{0, 1}}, ONE));
        Belief cloud = run(Filters.particle(MANY).raoBlackwellised("x"), model, y);
        double[] sums = new double[4];
        for (double a = -4; a < 4; a += 0.05) {
            Belief given = run(
                    Filters.kalman(),
                    Model.of(Motions.linear(new double[][] {{a}}, ONE), UNIT, Sensors.linear(ONE, ONE)),
                    y);
            double mass = 0.05 * normal(a, 1) * Math.exp(given.logLikelihood());
            sums[0] += mass;
            sums[1] += mass * a;
            sums[2] += mass * given.mean(0);
            sums[3] += mass * (given.covariance(0, 0) + given.mean(0) * given.mean(0));
        }
        // Five standard errors, with a fifth of the particles effective and a spread of 0.3 among them.
        double error = 5 * 0.3 / Math.sqrt(MANY / 5.0);
        double mean = sums[2] / sums[0];
        assertThat(cloud.logLikelihood()).isCloseTo(Math.log(sums[0]), within(error / 0.3));
        assertThat(cloud.mean()).containsExactly(new double[] {sums[1] / sums[0], mean}, within(error));
        assertThat(cloud.covariance(1, 1)).isCloseTo(sums[3] / sums[0] - mean * mean, within(error));
    }

    @Test
    void aBiasIsMarginalisedUnderAnyMotion() {
        Sensor sensor = Sensors.linear(ONE, ONE).named("ruler", "z").withBias(2);
        assertAgree(
                run(Filters.particle(MANY).raoBlackwellised("z_bias"), Model.of(SAMPLED_WALK, UNIT, sensor), 1, 3, 2),
                run(Filters.kalman(), Model.of(WALK, UNIT, sensor), 1, 3, 2));
    }

    @Test
    void theCovarianceIsSharedOnlyWhereThatIsExact() {
        ParticleMethod method = Filters.particle(5).raoBlackwellised("x_rate", "y_rate");
        Sensor moving = Sensors.rangeBearing(SHIP, Place.moving(2), 2, 0.02).withBias(1, 0.01);
        assertThat(layout(method.raoBlackwellised("x_rate", "y_rate", "bearing_bias"), Model.of(SHIP, AT_SEA, moving)))
                .contains("one covariance");
        assertThat(layout(method, Model.of(SHIP, AT_SEA, Sensors.rangeRate(SHIP, Place.moving(2), 1))))
                .contains("a covariance each");
        Prior turning = Prior.independent(new double[] {-20, 10, 1, 0, 0}, new double[] {2, 2, 1, 1, 0.1});
        Motion turn = Motions.coordinatedTurn(0.1, 1e-4);
        assertThat(layout(method, Model.of(turn, turning, Sensors.rangeBearing(turn, Place.at(0, 0), 2, 0.02))))
                .contains("a covariance each");
        assertRefused(
                method.raoBlackwellised("x_rate", "turn_rate"),
                Model.of(turn, turning, Sensors.position(turn, 1)),
                "turn_rate",
                "the motion linearly");
    }

    @Test
    void aRobustLossWorksWhereNoLinearStateOrProposalMeetsIt() {
        Sensor gps = Sensors.position(SHIP, 1);
        Sensor log = Sensors.direct(SHIP, List.of("x_rate"), 1).named("log");
        Model model = Model.of(SHIP, AT_SEA, gps, log);
        ParticleMethod robust = Filters.particle(MANY).loss(gps, Loss.studentT());
        List<Belief> beliefs = Stream.of(
                        robust,
                        robust.guided().auxiliary(),
                        robust.regularised().raoBlackwellised("x_rate", "y_rate"))
                .map(method -> {
                    Filter filter = method.bind(model);
                    Belief belief = filter.start();
                    for (int t = 0; t < 4; t++) {
                        filter.observe(belief, t, gps, t == 2 ? 500 : t - 20, 10);
                    }
                    return belief;
                })
                .toList();
        assertThat(beliefs.get(0).mean(0)).isCloseTo(-17, within(0.3));
        assertAgree(beliefs.get(1), beliefs.get(0));
        assertAgree(beliefs.get(2), beliefs.get(0));
        assertRefused(robust.loss(Loss.huber()).raoBlackwellised("x_rate"), model, "x_rate", "sensor log", "loss");
    }

    @Test
    void whatCannotRunIsRefusedWithItsCause() {
        ParticleMethod method = Filters.particle(10);
        Model radar = Model.of(SHIP, AT_SEA, RADAR);
        Model counts = Model.of(WALK, UNIT, Sensors.poisson(WALK, "x"));
        Model sampled = Model.of(SAMPLED_WALK, UNIT, Sensors.linear(ONE, ONE));
        Sensor product = Sensors.gaussian(List.of("z"), (x, reading, y) -> y[0] = x[2] * x[3], ONE);
        assertRefused(method.guided(), counts, "guided", "Gaussian");
        assertRefused(method.guided(), sampled, "guided", "Gaussian");
        assertRefused(method.guided().loss(Loss.huber()), radar, "guided", "loss");
        assertRefused(method.auxiliary().resampleBelow(0), radar, "auxiliary", "threshold");
        assertRefused(method.raoBlackwellised("x_rate", "y"), radar, "state y ", "linearly");
        assertRefused(method.raoBlackwellised("speed"), radar, "no state is named speed");
        assertRefused(method.raoBlackwellised("x"), counts, "state x ", "sensor poisson");
        assertRefused(method.raoBlackwellised("x"), sampled, "state x ", "the motion");
        assertRefused(method.raoBlackwellised("x_rate", "y_rate"), Model.of(SHIP, AT_SEA, product), "x_rate", "y_rate");
        assertThatIllegalArgumentException()
                .isThrownBy(method::raoBlackwellised)
                .withMessageContaining("linear states");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> method.guided().raoBlackwellised("x"))
                .withMessageContaining("cannot also be guided");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> method.raoBlackwellised("x").auxiliary())
                .withMessageContaining("cannot also be auxiliary");
        byte[] saved = method.bind(radar).start().save();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> method.raoBlackwellised("x_rate").bind(radar).restore(saved))
                .withMessageContaining("another layout");
    }

    private static void assertRefused(Method method, Model model, String... words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> method.bind(model))
                .withMessageContainingAll(words);
    }

    private static String layout(Method method, Model model) {
        return new String(method.bind(model).start().save(), StandardCharsets.ISO_8859_1);
    }

    private static Belief run(Method method, Model model, double... readings) {
        Filter filter = method.bind(model);
        Belief belief = filter.start();
        for (int t = 0; t < readings.length; t++) {
            filter.observe(belief, t, model.sensors().get(0), readings[t]);
        }
        return belief;
    }

    private static double integral(DoubleUnaryOperator f) {
        return IntStream.rangeClosed(-800, 800)
                .mapToDouble(i -> 0.01 * f.applyAsDouble(0.01 * i))
                .sum();
    }

    private static double normal(double x, double variance) {
        return Math.exp(-x * x / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
    }
}
