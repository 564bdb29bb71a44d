package dev.steelyard.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int RUNS = 5000;

    @Test
    void statesAndReadingsHaveTheModelsMoments() {
        Motion motion = Motions.constantVelocity(1, 3);
        Sensor sensor = Sensors.direct(motion, motion.states(), new double[][] {{4, -1}, {-1, 2}})
                .withOffset(10, 0)
                .withBias(0, 3);
        Model model = Model.of(motion, Prior.gaussian(new double[] {1, 2}, new double[][] {{2, 1}, {1, 1}}), sensor);
        double[][] draws = new double[RUNS][];
        Arrays.setAll(draws, seed -> {
            Simulation simulation = Simulation.of(model, seed);
            simulation.read(5, sensor);
            Reading reading = simulation.read(7, sensor);
            return new double[] {simulation.state()[0], simulation.state()[1], reading.value(0), reading.value(1)};
        });
        // F P F' + Q = [[10, 3], [3, 1]] + [[8, 6], [6, 6]]; the readings add R and the bias's variance.
        assertMoments(draws, new double[] {5, 2, 15, 2}, new double[][] {
            {18, 9, 18, 9}, {9, 7, 9, 7}, {18, 9, 22, 8}, {9, 7, 8, 18}
        });
    }

    @Test
    void countsAndReturnsHaveTheirMoments() {
        Motion still = Motions.randomWalk(List.of("x"), 0);
        Sensor counts = Sensors.poisson(still, "x");
        Sensor returns = Sensors.volatility(still, "x");
        Simulation simulation = Simulation.of(
                Model.of(still, Prior.independent(new double[] {Math.log(6)}, new double[1]), counts, returns), 1);
        double[][] draws = new double[RUNS][];
        Arrays.setAll(draws, t -> new double[] {
            simulation.read(t, counts).value(0), simulation.read(t, returns).value(0)
        });
        assertMoments(draws, new double[] {6, 0}, new double[][] {{6, 0}, {0, 6}});
    }

    @Test
    void theSeedFixesThePath() {
        Motion walk = Motions.randomWalk(List.of("x"), 1);
        Sensor sensor = Sensors.position(walk, 1);
        double[] values = IntStream.of(1, 1, 2)
                .mapToDouble(seed -> Simulation.of(Model.of(walk, Prior.diffuse(), sensor), seed)
                        .read(0, sensor)
                        .value(0))
                .toArray();
        assertThat(values[0]).isEqualTo(values[1]).isNotEqualTo(values[2]);
    }

    private static void assertMoments(double[][] draws, double[] mean, double[][] covariance) {
        IntStream.range(0, mean.length).forEach(i -> {
            assertThat(Arrays.stream(draws).mapToDouble(draw -> draw[i]).sum() / RUNS)
                    .isCloseTo(mean[i], within(4 * Math.sqrt(covariance[i][i] / RUNS)));
            IntStream.rangeClosed(0, i)
                    .forEach(j -> assertThat(Arrays.stream(draws)
                                            .mapToDouble(draw -> (draw[i] - mean[i]) * (draw[j] - mean[j]))
                                            .sum()
                                    / RUNS)
                            .isCloseTo(
                                    covariance[i][j],
                                    within(4 * Math.sqrt(2 * covariance[i][i] * covariance[j][j] / RUNS))));
        });
    }
}
