package dev.steelyard.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MotionsTest {
    private static final List<String> AXES = List.of("a", "b");
    private static final double[][] DENSITY = {{2, -0.6}, {-0.6, 0.5}};

    @ParameterizedTest
    @CsvSource({"0, 0.3", "1, 1e-6", "1, 0.3", "1, 1e5", "2, 1e-6", "2, 2.5", "2, 1e5"})
    void kinematicMotionsMatchTheirClosedFormsAndTheContinuousMotion(int derivatives, double dt) {
        int n = 2 * (derivatives + 1);
        double[][] f = new double[n][n];
        double[][] q = new double[n][n];
        double[][] a = new double[n][n];
        double[][] density = new double[n][n];
        double[] factorial = {1, 1, 2};
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                // How many integrations lie between the noise and each state.
                int row = derivatives - i / 2;
                int column = derivatives - j / 2;
                f[i][j] = i % 2 == j % 2 && j >= i ? Math.pow(dt, row - column) / factorial[row - column] : 0;
                q[i][j] = DENSITY[i % 2][j % 2]
                        * Math.pow(dt, row + column + 1)
                        / ((row + column + 1) * factorial[row] * factorial[column]);
                a[i][j] = j == i + 2 ? 1 : 0;
                density[i][j] = row + column == 0 ? DENSITY[i % 2][j % 2] : 0;
            }
        }
        LinearMotion kinematic = List.of(
                        Motions.randomWalk(AXES, DENSITY),
                        Motions.constantVelocity(AXES, DENSITY),
                        Motions.constantAcceleration(AXES, DENSITY))
                .get(derivatives);
        for (LinearMotion motion : List.of(kinematic, Motions.continuous(a, density))) {
            assertRelative(motion.transition(dt), f);
            assertRelative(motion.processNoise(dt), q);
        }
    }

    @Test
    void aScalarDensityAppliesToEachAxisAlone() {
        LinearMotion motion = Motions.constantVelocity(2, 3);
        assertThat(motion.states()).containsExactly("x", "y", "x_rate", "y_rate");
        assertRelative(motion.processNoise(2), new double[][] {{8, 0, 6, 0}, {0, 8, 0, 6}, {6, 0, 6, 0}, {0, 6, 0, 6}});
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-9, 0.1, 3, 100, 1e6, 1e15})
    void ornsteinUhlenbeckOverAnyGap(double dt) {
        LinearMotion motion = Motions.continuous(new double[][] {{-0.7}}, new double[][] {{3}})
                .withControls(new double[][] {{2}});
        assertRelative(motion.transition(dt), new double[][] {{Math.exp(-0.7 * dt)}});
        assertRelative(motion.processNoise(dt), new double[][] {{-3 * Math.expm1(-1.4 * dt) / 1.4}});
        assertRelative(motion.controlMatrix(dt), new double[][] {{-2 * Math.expm1(-0.7 * dt) / 0.7}});
    }

    @Test
    void anOscillatorTurns() {
        assertRelative(
                Motions.continuous(new double[][] {{0, 2}, {-2, 0}}, new double[2][2])
                        .transition(10),
                new double[][] {{Math.cos(20), Math.sin(20)}, {-Math.sin(20), Math.cos(20)}});
    }

    private static void assertRelative(double[][] actual, double[][] expected) {
        assertThat(actual).hasSameDimensionsAs(expected);
        for (int i = 0; i < expected.length; i++) {
            for (int j = 0; j < expected[i].length; j++) {
                assertThat(actual[i][j])
                        .as("entry %d, %d", i, j)
                        .isCloseTo(expected[i][j], within(1e-12 * Math.abs(expected[i][j])));
            }
        }
    }
}
