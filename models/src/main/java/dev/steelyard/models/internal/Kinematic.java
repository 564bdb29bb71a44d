package dev.steelyard.models.internal;

import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Step;
import java.util.List;
import java.util.Set;

/**
 * Axes whose highest derivative is driven by white noise: a random walk, constant velocity or constant acceleration.
 * F = F1(dt) (x) I and Q = Q1(dt) (x) q, so the UD factors of Q are the Kronecker products of two known ones, and a
 * new dt costs no factoring.
 */
public final class Kinematic implements LinearMotion {
    private static final List<String> SUFFIXES = List.of("", "_rate", "_accel");

    // Indexed from the highest derivative down: Q1 = U D U' with U[i][j] = UNIT[i][j] dt^(i - j) and
    // D[j] = VARIANCE[j] dt^(2j + 1), and F1[i][j] = TAYLOR[i - j] dt^(i - j).
    private static final double[][] UNIT = {{1}, {1.0 / 2, 1}, {1.0 / 6, 1.0 / 2, 1}};
    private static final double[] VARIANCE = {1, 1.0 / 12, 1.0 / 720};
    private static final double[] TAYLOR = {1, 1, 1.0 / 2};

    private final List<String> states;
    private final int axes;
    private final int derivatives;
    private final double[] density;
    private final Set<String> angles;

    /** The states are the axes, then each of so many derivatives of them. */
    public Kinematic(List<String> axes, int derivatives, double[][] density) {
        this.states = Checks.names(
                "states",
                SUFFIXES.subList(0, derivatives + 1).stream()
                        .flatMap(suffix -> axes.stream().map(axis -> axis + suffix))
                        .toList());
        Checks.stateCount(states.size());
        this.axes = axes.size();
        this.derivatives = derivatives;
        this.density = Ud.factor(Checks.covariance("q", density, axes.size()));
        this.angles = Set.of();
    }

    private Kinematic(Kinematic other, Set<String> angles) {
        this.states = other.states;
        this.axes = other.axes;
        this.derivatives = other.derivatives;
        this.density = other.density;
        this.angles = angles;
    }

    /** The number of position states. */
    public int axes() {
        return axes;
    }

    @Override
    public List<String> states() {
        return states;
    }

    @Override
    public List<String> positions() {
        return states.subList(0, axes);
    }

    @Override
    public Set<String> angles() {
        return angles;
    }

    @Override
    public LinearMotion withAngles(String... names) {
        return new Kinematic(this, Angles.adding(states, angles, names));
    }

    @Override
    public void mean(double[] state, Step step, double[] next) {
        System.arraycopy(state, 0, next, 0, Math.min(state.length, next.length));
        double power = step.dt();
        for (int d = 1; d <= derivatives; d++, power *= step.dt()) {
            for (int i = 0; i + d * axes < states.size(); i++) {
                next[i] += TAYLOR[d] * power * state[i + d * axes];
            }
        }
    }

    @Override
    public void jacobian(double[] state, Step step, double[][] into) {
        Matrices.clear(into, states.size(), states.size());
        double power = 1;
        for (int d = 0; d <= derivatives; d++, power *= step.dt()) {
            for (int i = 0; i + d * axes < states.size(); i++) {
                into[i][i + d * axes] = TAYLOR[d] * power;
            }
        }
    }

    @Override
    public boolean isContinuous() {
        return true;
    }

    @Override
    public double[][] transition(double dt) {
        return Matrices.rows(new Transition(this, states.size()).over(dt).f, states.size());
    }

    @Override
    public double[][] processNoise(double dt) {
        return Ud.covariance(new Transition(this, states.size()).over(dt).noise, states.size());
    }

    /** Writes the entries of F (with rows of the given length) and of Q's factors that are not always zero. */
    void discretise(double dt, double[] f, int rowLength, double[] noise) {
        double oddPower = dt;
        for (int j = 0; j <= derivatives; j++, oddPower *= dt * dt) {
            int column = (derivatives - j) * axes;
            double power = 1;
            for (int i = j; i <= derivatives; i++, power *= dt) {
                int row = (derivatives - i) * axes;
                for (int b = 0; b < axes; b++) {
                    f[(row + b) * rowLength + column + b] = TAYLOR[i - j] * power;
                    for (int a = 0; a < b; a++) {
                        noise[Ud.at(row + a, column + b)] = UNIT[i][j] * power * density[Ud.at(a, b)];
                    }
                    noise[Ud.at(row + b, column + b)] =
                            i == j ? VARIANCE[j] * oddPower * density[Ud.at(b, b)] : UNIT[i][j] * power;
                }
            }
        }
    }
}
