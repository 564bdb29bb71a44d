package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steelyard.filters.fitting.Parameter;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import org.junit.jupiter.api.Test;

class PrintingTest {
    private final Motion motion = Motions.constantVelocity(1, 1);
    private final Sensor gps = Sensors.position(motion, 2).named("gps");

    @Test
    void aMethodGivesItsKindAndTheOptionsInForce() {
        assertThat(Filters.kalman()).hasToString("kalman");
        assertThat(Filters.extended()).hasToString("extended");
        assertThat(Filters.unscented().approximation(Approximation.unscented(0.5, 2, 1)))
                .hasToString("unscented(0.5, 2, 1)");
        assertThat(Filters.kalman()
                        .gate(gps, 16)
                        .gate(4)
                        .loss(Loss.huber())
                        .gate(9.21)
                        .eta(0.1))
                .hasToString("kalman (loss huber(2), gate 9.21, eta 0.1, gate 16 for gps)");
        assertThat(Filters.noiseLearning().eta(LearningRate.SAFE_BAYES).approximation(Approximation.extended(3)))
                .hasToString("noise-learning (forgetting 0.98, eta SAFE_BAYES, approximation extended(3))");
        assertThat(Filters.niw().weight(5)).hasToString("niw (weight 5, forgetting 1)");
        assertThat(Filters.selfTuning().patience(6))
                .hasToString("self-tuning (forgetting 0.98, loss contaminated, patience 6)");
        assertThat(Filters.mixture(Mode.named("calm"), Mode.named("wild").noiseScale(100)))
                .hasToString("mixture (modes [calm, wild (noise scale 100)], switching 0.05)");
        assertThat(Filters.particle(500).seed(7).threads(2).resampleBelow(0.8).guided())
                .hasToString("particle (particles 500, seed 7, threads 2, resampling SYSTEMATIC below 0.8, guided)");
    }

    @Test
    void aModelAndItsFilterGiveTheirNames() {
        Model model = Model.of(motion, Prior.independent(new double[] {1, 2}, new double[] {3, 4}), gps);

        assertThat(model).hasToString("states [x, x_rate], sensors [gps], prior [1.0, 2.0] +/- [3.0, 4.0]");
        assertThat(Prior.diffuse()).hasToString("diffuse");
        assertThat(gps).hasToString("gps [x]");
        assertThat(Filters.kalman().gate(9).bind(model)).hasToString("kalman (gate 9) over [x, x_rate]");
        assertThat(Parameter.bounded("rho", 0.5, -1, 1)).hasToString("rho in (-1, 1), from 0.5");
    }

    @Test
    void aReadingGivesAllThatItHolds() {
        Reading reading = Reading.of(gps).at(2.5).values(7);

        assertThat(reading).hasToString("gps at 2.5: [7.0]");
        assertThat(reading.sd(3).control(1).from(4, 5))
                .hasToString("gps at 2.5: [7.0], noise [[9.0]], control [1.0], from [4.0, 5.0]");
    }
}
