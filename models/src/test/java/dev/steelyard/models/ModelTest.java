package dev.steelyard.models;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.RandomMatrices_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ModelTest {
    private static final double[][] ONE = {{1}};
    private static final Motion MOTION = Motions.constantVelocity(1, 1);
    private static final LinearSensor SENSOR = Sensors.position(MOTION, 1);

    static Stream<Arguments> refusals() {
        double[] two = new double[2];
        return Stream.of(
                refusal("not symmetric", () -> Prior.gaussian(two, new double[][] {{1, 0.5}, {0.4, 1}})),
                refusal(
                        "not positive semi-definite",
                        () -> Prior.gaussian(two, new double[][] {{1e-20, 2}, {2, 1e20}})),
                refusal("not positive semi-definite", () -> Prior.gaussian(two, new double[][] {{0, 1e-9}, {1e-9, 1}})),
                refusal("negative variance -1.0", () -> Motions.linear(ONE, new double[][] {{-1}})),
                refusal("F must be finite", () -> Motions.linear(new double[][] {{NaN}}, ONE)),
                refusal("each row of F must have 1 entries", () -> Motions.linear(new double[][] {{1, 2}}, ONE)),
                refusal("B must have 1 rows", () -> Motions.linear(ONE, ONE).withControls(new double[2][1])),
                refusal(
                        "period must be a positive",
                        () -> Motions.linear(ONE, ONE).withPeriod(0)),
                refusal("states, not 0", () -> Motions.constantVelocity(0, 1)),
                refusal("two states are named a", () -> Motions.randomWalk(List.of("a", "a"), 1)),
                refusal("sd must be zero or a positive", () -> Sensors.position(MOTION, -1)),
                refusal("no state is named speed", () -> Sensors.direct(MOTION, List.of("speed"), 1)),
                refusal("Sensors.direct", () -> Sensors.position(Motions.linear(ONE, ONE), 1)),
                refusal("R must have 1 rows", () -> SENSOR.withNoise(new double[2][2])),
                refusal("the prior has 1 states", () -> Model.of(MOTION, Prior.gaussian(new double[1], ONE), SENSOR)),
                refusal("H of sensor linear", () -> Model.of(MOTION, Prior.diffuse(), Sensors.linear(ONE, ONE))),
                refusal("two sensors are named position", () -> Model.of(MOTION, Prior.diffuse(), SENSOR, SENSOR)),
                refusal("sensors, not 0", () -> Model.of(MOTION, Prior.diffuse())),
                refusal("negative sd", () -> Reading.of(SENSOR).sd(-1)),
                refusal("latitude 91.0", () -> TangentPlane.at(91, 0)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void badInputIsRefusedWithItsCause(String cause, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
    }

    @Test
    void aSingularCovarianceIsAcceptedDespiteItsRounding() {
        Random random = new Random(1);
        for (int run = 0; run < 300; run++) {
            int n = 2 + run % 7;
            DMatrixRMaj root = RandomMatrices_DDRM.rectangle(n, 1 + run % (n - 1), -1, 1, random);
            CommonOps_DDRM.multRows(random.doubles(n, -20, 20).map(Math::exp).toArray(), root);
            double[][] covariance = CommonOps_DDRM.multTransB(root, root, null).get2DData();
            assertThat(Prior.gaussian(new double[n], covariance).covariance()).isDeepEqualTo(covariance);
        }
    }

    @Test
    void arraysAreCopiedOnTheWayInAndOut() {
        double[][] matrix = {{1}};
        double[] vector = {1};
        DiscreteMotion discrete =
                Motions.linear(matrix, matrix).withControls(matrix).withOffset(vector);
        LinearMotion walk = Motions.randomWalk(List.of("x"), matrix);
        GaussianMotion own = Motions.gaussian(List.of("x"), (x, step, next) -> {}, matrix);
        LinearSensor sensor = Sensors.linear(matrix, matrix).withOffset(vector).withBias(vector);
        Prior prior = Prior.gaussian(vector, matrix);
        Reading reading = Reading.of(sensor).values(vector).noise(matrix).control(vector);
        matrix[0][0] = 9;
        vector[0] = 9;
        for (int pass = 0; pass < 2; pass++) {
            for (double[] held : List.of(
                    discrete.transition(1)[0],
                    discrete.processNoise(1)[0],
                    discrete.controlMatrix(1)[0],
                    discrete.offset(1),
                    walk.processNoise(1)[0],
                    own.processNoise(1)[0],
                    sensor.matrix()[0],
                    sensor.noise().orElseThrow()[0],
                    sensor.offset(),
                    sensor.biasSd(),
                    prior.mean(),
                    prior.covariance()[0])) {
                assertThat(held).containsExactly(1);
                held[0] = 9;
            }
        }
        assertThat(new double[] {reading.value(0), reading.covariance(0, 0), reading.controlInput(0)})
                .containsOnly(1);
    }

    @Test
    void aBiasThatTheStateCouldHideIsWarnedOf() {
        Sensor biased = SENSOR.withBias(5);
        assertThat(Model.of(MOTION, Prior.diffuse(), biased).warnings())
                .singleElement()
                .asString()
                .contains("x_bias");
        assertThat(Model.of(MOTION, Prior.diffuse(), biased, SENSOR.named("plain"))
                        .warnings())
                .isEmpty();
        assertThat(Model.of(
                                MOTION,
                                Prior.diffuse(),
                                SENSOR,
                                Sensors.direct(MOTION, List.of("x_rate"), 1).withBias(1))
                        .warnings())
                .isEmpty();
        Motion reverting = Motions.linear(new double[][] {{0.9}}, ONE);
        assertThat(Model.of(reverting, Prior.diffuse(), Sensors.linear(ONE, ONE).withBias(5))
                        .warnings())
                .isEmpty();
    }

    @Test
    void aGaussianSensorScoresTheComponentsPresent() {
        Sensor both = Sensors.direct(MOTION, MOTION.states(), new double[][] {{2, 1}, {1, 2}});
        assertThat(both.logLikelihood(new double[2], Reading.of(both).values(2, -2)))
                .isCloseTo(-Math.log(2 * Math.PI * Math.sqrt(3)) - 4, within(1e-14));
        assertThat(both.logLikelihood(new double[2], Reading.of(both).values(NaN, -2)))
                .isCloseTo(-Math.log(4 * Math.PI) / 2 - 1, within(1e-14));
    }

    private static Arguments refusal(String cause, ThrowingCallable call) {
        return Arguments.of(cause, call);
    }
}
