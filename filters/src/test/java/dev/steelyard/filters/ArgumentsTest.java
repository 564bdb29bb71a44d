package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.conjugate.Pair;
import dev.steelyard.filters.conjugate.Pairs;
import dev.steelyard.filters.diagnostics.Accuracy;
import dev.steelyard.filters.fitting.GibbsSampler;
import dev.steelyard.filters.fitting.MaximumLikelihood;
import dev.steelyard.filters.fitting.Parameter;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensors;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ArgumentsTest {
    private static final double[][] ONE = {{1}};
    private static final List<String> X = List.of("x");

    private final Motion motion = Motions.constantVelocity(2, 1);
    private final LinearSensor gps = Sensors.position(motion, 2);
    private final Model model = Model.of(motion, Prior.independent(new double[4], new double[] {1, 3, 1, 1}), gps);

    @Test
    void aNullIsNotTakenForADefault() {
        assertNames("sensor", () -> Filters.kalman().gate(null, 9));
        assertNames("sensor", () -> Filters.kalman().loss(null, Loss.huber()));
        assertNames("sensor", () -> Filters.kalman().eta(null, 2));
        assertNames("sensor", () -> Filters.kalman().eta(null, LearningRate.PREDICTIVE));
        assertNames("rule", () -> Filters.kalman().eta(null));
        assertNames("motion", () -> Mode.named("calm").motion(null));
        assertNames("R", () -> gps.withNoise(null));
        assertNames("R", () -> Sensors.linear(ONE, null));
        assertNames("plane", () -> Sensors.latLon(motion, null, 1));
        assertNames("jacobian", () -> Motions.gaussian(X, (x, step, next) -> {}, null, ONE));
    }

    @Test
    void aNullIsNotKeptToFailLater() {
        List<Parameter> q = List.of(Parameter.positive("q", 1));
        assertNames("loss", () -> Filters.kalman().loss(null));
        assertNames("loss", () -> Loss.of(null));
        assertNames("scheme", () -> Filters.particle(10).resampling(null));
        assertNames("name", () -> gps.named(null));
        assertNames("name", () -> Sensors.poisson(motion, "x").named(null));
        assertNames("f", () -> Motions.gaussian(X, null, ONE));
        assertNames("sampler", () -> Motions.general(X, null));
        assertNames("h", () -> Sensors.gaussian(X, null, ONE));
        assertNames("likelihood", () -> Sensors.general(X, null));
        assertNames("name", () -> Parameter.free(null, 0));
        assertNames("models", () -> MaximumLikelihood.of(q, null));
        assertNames("method", () -> MaximumLikelihood.of(q, values -> model).method(null));
        assertNames("prior", () -> GibbsSampler.of(q, values -> model).prior(null));
    }

    @Test
    void wrongSizesAndRangesAreNamed() {
        Accuracy accuracy = new Accuracy(X, Set.of());
        assertRefused("the truth must have 1", () -> accuracy.add(new double[1], ONE, new double[2]));
        assertRefused("the mean must have 1", () -> accuracy.add(new double[2], ONE, new double[1]));
        assertRefused("row of the covariance", () -> accuracy.add(new double[1], new double[1][2], new double[1]));
        assertRefused("dt", () -> Motions.linear(ONE, ONE).withPeriod(1).transition(-1));
        assertRefused("dt", () -> Motions.continuous(ONE, ONE).processNoise(Double.NaN));
        assertRefused("Gaussian loss", () -> Loss.studentT(1e10));
        assertThat(accuracy.count()).isZero();
    }

    @Test
    void aReadingGivesNoNoiseThatItLacks() {
        Reading reading = Reading.of(gps).sd(1, 2);

        assertThatIndexOutOfBoundsException().isThrownBy(() -> reading.covariance(0, 3));
        assertThat(reading.clearNoise().covariance(1, 1)).isNaN();
    }

    @Test
    void aQuantileCanBeAskedForByName() {
        assertThat(Filters.kalman().bind(model).start().quantile("y", 0.975)).isCloseTo(3 * 1.959964, within(1e-5));
    }

    @Test
    void aSavedPairOfTheWrongLengthIsRefusedThoughItsChecksumIsRight() {
        Pair pair = Pairs.gammaPoisson(1, 1);
        byte[] saved = pair.save();
        byte[] negativeLayout = ByteBuffer.wrap(saved.clone()).putInt(8, -1).array();

        assertRefused("longer", () -> pair.restore(resealed(Arrays.copyOf(saved, saved.length + 8))));
        assertRefused("shorter", () -> pair.restore(resealed(Arrays.copyOf(saved, saved.length - 4))));
        assertRefused("shorter", () -> pair.restore(resealed(negativeLayout)));
    }

    private static byte[] resealed(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, bytes.length - 4);
        return ByteBuffer.wrap(bytes)
                .putInt(bytes.length - 4, (int) checksum.getValue())
                .array();
    }

    private static void assertNames(String argument, ThrowingCallable call) {
        assertThatNullPointerException().isThrownBy(call).withMessageMatching("(.*\")?" + argument + "(\" is null)?");
    }

    private static void assertRefused(String cause, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
    }
}
