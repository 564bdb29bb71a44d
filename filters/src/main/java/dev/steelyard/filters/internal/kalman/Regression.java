package dev.steelyard.filters.internal.kalman;

import dev.steelyard.models.internal.Angles;
import dev.steelyard.models.internal.Columns;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Ud;
import java.util.Arrays;

/**
 * A function of a Gaussian as a linear one with noise: g(x) = value + slope (x - m) + N(0, Omega). The extended and the
 * unscented filter differ only here. Scratch space for one function.
 */
final class Regression {
    /** The function, over all of the model's states. */
    interface Function {
        void value(double[] state, double[] into);

        void jacobian(double[] state, double[][] into);
    }

    final double[] value;
    final double[][] slope;
    /** Omega is the sum of the outer products of these. There are none for a Taylor expansion. */
    final double[][] misfit;

    private final Function function;
    private final String name;
    private final int[] angles;
    private final boolean taylor;
    // The sigma points lie this many standard deviations out.
    private final double reach;
    private final double centreWeight;
    private final double[] point;
    private final double[] ahead;
    private final double[] behind;

    Regression(Function function, String name, int states, int outputs, int[] angles, Expansion expansion) {
        this.function = function;
        this.name = name;
        this.angles = angles;
        taylor = expansion instanceof Expansion.Taylor;
        Expansion.SigmaPoints points =
                expansion instanceof Expansion.SigmaPoints given ? given : Expansion.SigmaPoints.USUAL;
        double alphaSquared = points.alpha() * points.alpha();
        reach = Math.sqrt(alphaSquared * (states + points.kappa()));
        centreWeight = alphaSquared * points.kappa() / states + points.beta();
        if (!(reach > 0 && centreWeight >= 0)) {
            throw new IllegalArgumentException("with " + states + " states these sigma points could give a negative"
                    + " variance: kappa must be above -" + states + ", and beta at least -alpha^2 kappa / " + states);
        }
        value = new double[outputs];
        slope = new double[outputs][states];
        misfit = new double[taylor ? 0 : states + 1][outputs];
        point = new double[states];
        ahead = new double[outputs];
        behind = new double[outputs];
    }

    /** Fits the function around this mean, with the covariance of these factors. */
    void fit(double[] mean, double[] ud) {
        System.arraycopy(mean, 0, point, 0, point.length);
        evaluate(value);
        if (taylor) {
            function.jacobian(point, slope);
            for (double[] row : slope) {
                requireFinite(row, "the Jacobian of ");
            }
            return;
        }
        double[] bend = misfit[point.length];
        Arrays.fill(bend, 0);
        for (int j = 0; j < point.length; j++) {
            probe(j, mean, ud);
            Columns.addScaled(1, misfit[j], bend);
        }
        // With b = sum b_j, Omega = sum reach^2 b_j b_j' + (beta - alpha^2) b b'. About their mean, no term is
        // negative.
        for (int i = 0; i < value.length; i++) {
            for (int j = 0; j < point.length; j++) {
                misfit[j][i] = reach * (misfit[j][i] - bend[i] / point.length);
            }
            value[i] += bend[i];
            bend[i] *= Math.sqrt(centreWeight);
        }
    }

    // Along column j of U, the odd part of g gives (slope U)[:, j], and the even part gives the bend b_j.
    private void probe(int j, double[] mean, double[] ud) {
        double step = reach * Math.sqrt(ud[Ud.at(j, j)]);
        offset(j, step, mean, ud, ahead);
        offset(j, -step, mean, ud, behind);
        for (int i = 0; i < value.length; i++) {
            double entry = step == 0 ? 0 : (ahead[i] - behind[i]) / (2 * step);
            for (int k = 0; k < j; k++) {
                entry -= slope[i][k] * ud[Ud.at(k, j)];
            }
            slope[i][j] = entry;
            misfit[j][i] = (ahead[i] + behind[i]) / (2 * reach * reach);
        }
    }

    /** The change in g over a step along column j of U. Angles are averaged as such offsets from the centre. */
    private void offset(int j, double step, double[] mean, double[] ud, double[] into) {
        for (int i = 0; i < point.length; i++) {
            point[i] = mean[i] + (i < j ? step * ud[Ud.at(i, j)] : i == j ? step : 0);
        }
        evaluate(into);
        for (int i = 0; i < into.length; i++) {
            into[i] -= value[i];
        }
        Angles.wrap(into, angles);
    }

    private void evaluate(double[] into) {
        function.value(point, into);
        requireFinite(into, "");
    }

    private void requireFinite(double[] numbers, String what) {
        if (!Matrices.allFinite(numbers)) {
            throw new IllegalArgumentException(
                    what + name + " gave " + Arrays.toString(numbers) + " at the state " + Arrays.toString(point));
        }
    }
}
