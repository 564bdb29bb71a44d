package dev.steelyard.filters.fitting;

import dev.steelyard.models.internal.Matrices;
import java.util.Arrays;
import java.util.List;
import org.hipparchus.exception.MathIllegalStateException;
import org.hipparchus.optim.InitialGuess;
import org.hipparchus.optim.MaxEval;
import org.hipparchus.optim.SimpleBounds;
import org.hipparchus.optim.nonlinear.scalar.GoalType;
import org.hipparchus.optim.nonlinear.scalar.ObjectiveFunction;
import org.hipparchus.optim.nonlinear.scalar.noderiv.BOBYQAOptimizer;

/**
 * One search for a peak. BOBYQA finds the nearest. But on a logarithmic scale a variance that is far too small lies on a
 * plateau, where no local method can move, so before each run every coordinate is tried across its whole range.
 */
final class Climb {
    /** A gain in log-likelihood that is worth moving for. */
    static final double GAIN = 1e-6;

    private static final double STRIDE = 3.5;
    private static final int ROUNDS = 8;
    private static final int ROUGH_ROUNDS = 2;
    private static final int EVALUATIONS_EACH = 300;
    private static final double WORST_COST = 25;

    private final Likelihood likelihood;
    private final List<Parameter> parameters;
    double[] point;
    double height;
    boolean settled;

    Climb(Likelihood likelihood, double[] from) {
        this.likelihood = likelihood;
        parameters = likelihood.family.parameters;
        point = from.clone();
        height = likelihood.at(point);
    }

    /** Climbs until a round gains nothing. It starts with the nearest peak, unless told to scan first. */
    Climb run(boolean scanFirst) {
        if (scanFirst) {
            scanCommonScale();
            scanEach();
        }
        for (int round = 0; round < (likelihood.isRough() ? ROUGH_ROUNDS : ROUNDS) && !settled; round++) {
            boolean converged = Double.isFinite(height) && refine();
            double peak = height;
            scanEach();
            settled = converged && height == peak;
        }
        return this;
    }

    private void scanCommonScale() {
        double[] from = point;
        for (int stride = -10; stride <= 10; stride++) {
            double[] trial = from.clone();
            for (int i = 0; i < trial.length; i++) {
                trial[i] += parameters.get(i).isPositive() ? stride * STRIDE : 0;
            }
            visit(trial, GAIN);
        }
    }

    private void scanEach() {
        for (int i = 0; i < point.length; i++) {
            Parameter parameter = parameters.get(i);
            double[] from = point;
            int strides = parameter.isFree() ? 6 : (int) Math.ceil(parameter.reach() / STRIDE);
            for (int stride = -strides; stride <= strides; stride++) {
                double[] trial = from.clone();
                trial[i] = parameter.isFree()
                        ? from[i] + Math.signum(stride) * Math.pow(10, Math.abs(stride) - 1)
                        : stride * STRIDE;
                visit(trial, GAIN);
            }
        }
    }

    /** Runs BOBYQA, and returns whether it converged. It refuses one dimension, so then gets an idle second. */
    private boolean refine() {
        int size = point.length;
        int padded = Math.max(2, size);
        double base = height;
        double[] low = Matrices.filled(padded, -2);
        double[] high = Matrices.filled(padded, 2);
        for (int i = 0; i < size; i++) {
            high[i] = parameters.get(i).reach();
            low[i] = -high[i];
        }
        ObjectiveFunction cost = new ObjectiveFunction(trial -> {
            double loss = base - visit(Arrays.copyOf(trial, size), 0);
            // Cliffs are flattened, so that one bad trial does not spoil the quadratic model.
            return (loss > 0 ? Math.min(WORST_COST, Math.log1p(loss)) : loss)
                    + (padded > size ? trial[1] * trial[1] : 0);
        });
        try {
            new BOBYQAOptimizer(2 * padded + 1, 1, likelihood.isRough() ? 1e-2 : 1e-6)
                    .optimize(
                            cost,
                            GoalType.MINIMIZE,
                            new MaxEval(EVALUATIONS_EACH * padded),
                            new InitialGuess(Arrays.copyOf(point, padded)),
                            new SimpleBounds(low, high));
            return true;
        } catch (MathIllegalStateException e) {
            // It ran out of trials, or its model went flat. The best point so far stands.
            return height - base < GAIN;
        }
    }

    private double visit(double[] trial, double gain) {
        Arrays.setAll(trial, i -> parameters.get(i).clamp(trial[i]));
        double value = likelihood.at(trial);
        if (value > height + gain) {
            point = trial;
            height = value;
        }
        return value;
    }
}
