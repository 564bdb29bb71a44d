package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Place;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An explanation says when and why a reading was given less weight. The prediction is 0 +/- 1, and so is the noise. */
class ReasonsTest {
    private static final Motion MOTION = Motions.randomWalk(List.of("x", "y"), 0.01);
    private static final Sensor GPS = Sensors.position(MOTION, 1).named("gps");
    private static final Model MODEL = Model.of(MOTION, Prior.independent(new double[2], new double[] {1, 1}), GPS);
    private static final KalmanMethod KALMAN = Filters.kalman();

    @ParameterizedTest
    @EnumSource
    void everyLossSaysThatItDiscountedAFarReadingAndWhy(Formula formula) {
        for (GibbsMethod<?> method : List.of(KALMAN, Filters.noiseLearning(), Filters.particle(4000))) {
            String text = explain(method.loss(formula.loss), 50);
            assertThat(text.lines().findFirst().orElseThrow())
                    .containsAnyOf("less weight than usual", "taken for an outlier");
            assertThat(text).containsPattern("lies 3[456] standard deviations from the prediction");
            assertThat(explain(method.loss(formula.loss), 0.3))
                    .doesNotContain("less weight", "for an outlier", "shadow");
        }
    }

    @Test
    void aRadialLossGivesItsWeight() {
        // 1 / (1 + 18 / 9)
        assertThat(explain(KALMAN.loss(Loss.imq()), 6))
                .contains("the prediction got 75% of the weight", "0.33 times the weight of an ordinary reading");
    }

    @Test
    void aKinkedLossComparesItsPullWithAnOrdinaryOne() {
        assertThat(explain(KALMAN.loss(Loss.absolute()), 50))
                .contains("a far reading pulls no harder", "moved x by 1 (an ordinary update: 25)")
                .doesNotContain("of the weight", "bits");
        assertThat(explain(KALMAN.loss(Loss.pinball(0.9)), 1)).contains("the level that 90% of readings fall below");
        assertThat(explain(KALMAN.loss(Loss.hinge(3)), 1)).contains("within 3 times its own +/- does not pull");
    }

    @Test
    void theShadowIsToldOfAndSoIsItsTakeover() {
        Filter filter = KALMAN.loss(Loss.contaminated()).bind(MODEL);
        Belief belief = filter.start();
        for (int count = 1; count < 4; count++) {
            assertThat(filter.explain(belief, 0, GPS, 50, 0).toString())
                    .contains("set aside", count + " of at most 4 so far");
            filter.observe(belief, 0, GPS, 50, 0);
        }
        assertThat(filter.explain(belief, 0, GPS, 50, 0).toString())
                .contains("moved to the last 4 readings", "agree with each other")
                .doesNotContain("Suspect", "The chance");
    }

    @Test
    void etaTheHeavyPriorAndSelfTuningAreToldOf() {
        assertThat(explain(KALMAN.eta(0.25), 1))
                .contains("worth 4 readings", "(eta) is 0.25: every reading's weight is multiplied");
        assertThat(explain(KALMAN.eta(LearningRate.PREDICTIVE), 1)).contains("has lately done best");
        assertThat(explain(KALMAN.heavyTailedPrior(4), 20))
                .contains("the prediction gave way", "its variance grew")
                .doesNotContain("removed");
        Filter filter = Filters.selfTuning().bind(MODEL);
        Belief belief = filter.start();
        filter.observe(belief, 0, GPS, 1, 0);
        assertThat(filter.explain(belief, 1, GPS, 50, 0).toString())
                .contains("taken for an outlier", "noise learnt", "times the model's");
    }

    @Test
    void aBearingOnAnotherTurnIsPointedOut() {
        Sensor radar = Sensors.bearing(MOTION, Place.at(100, -1), 0.02);
        Filter filter = Filters.unscented().bind(Model.of(MOTION, MODEL.prior(), radar));
        assertThat(filter.explain(filter.start(), 0, radar, -3.12).toString())
                .contains("3.163", "a whole turn", "No conflict");
        assertThat(filter.explain(filter.start(), 0, radar, 3.12).toString()).doesNotContain("a whole turn");
    }

    private static String explain(Method method, double x) {
        Filter filter = method.bind(MODEL);
        return filter.explain(filter.start(), 0, GPS, x, 0).toString();
    }
}
