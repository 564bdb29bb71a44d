package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Outcome;
import dev.steelyard.models.internal.Checks;
import dev.steelyard.models.internal.Ud;
import java.util.Arrays;

/** The Kalman update, one independent scalar at a time, with the exact diffuse one among them. */
public final class Correction {
    private static final double ROUNDING = 1e-15;
    // A D that is this small a share of its state's variance is what rounding left of a zero.
    private static final double RESIDUE = 1e-27;
    // How closely an exact reading must match a state that is already known exactly, relative to their size.
    private static final double AGREEMENT = 1e-11;

    private final Kernel kernel;
    private final double[] shift;
    private final double[] zero;

    Correction(Kernel kernel, int size) {
        this.kernel = kernel;
        shift = new double[size];
        zero = new double[size];
    }

    /** The posterior mean less the prior's, after {@link #apply}. */
    public double[] shift() {
        return shift;
    }

    /** Writes the posterior under the noise R / weight, and the outcome's innovation, NIS, dof and log-likelihood. */
    void apply(Gaussian prior, Scalars rows, double weight, Gaussian posterior, Outcome outcome) {
        posterior.setUnknown(prior.unknown);
        double[] ud = prior.ud;
        double[] moved = zero;
        double product = 1;
        double logDeterminant = 0;
        double nis = 0;
        int dof = 0;
        for (int k = 0; k < rows.noise.count(); k++) {
            double residual = rows.innovation[k] - kernel.dot(rows.independent[k], moved);
            double r = weight == 1 ? rows.noise.variance[k] : rows.noise.variance[k] / weight;
            double alpha = posterior.unknown == null && r > Ud.TINY
                    ? kernel.update(ud, rows.independent[k], r, posterior.ud, rows.gain[k])
                    : updateWithCare(ud, rows, k, r, residual, prior.mean, posterior);
            kernel.addScaled(moved, residual, rows.gain[k], shift);
            ud = posterior.ud;
            moved = shift;
            int component = rows.noise.order[k];
            outcome.innovation[component] = rows.surprise(k, prior);
            outcome.residual[component] = residual;
            outcome.variance[component] = alpha;
            if (alpha > 0 && alpha < Double.POSITIVE_INFINITY) {
                nis += residual * residual / alpha;
                dof++;
                double longer = product * alpha;
                if (LogProduct.isSafe(longer)) {
                    product = longer;
                } else {
                    logDeterminant += Math.log(alpha);
                }
            }
        }
        kernel.addScaled(prior.mean, 1, moved, posterior.mean);
        outcome.score(dof, nis, logDeterminant + Math.log(product));
    }

    /** The rare scalars: one spent on a diffuse direction has infinite variance, and one that is skipped has none. */
    private double updateWithCare(
            double[] ud, Scalars rows, int k, double r, double residual, double[] mean, Gaussian posterior) {
        double[] h = rows.independent[k];
        Unknown unknown = posterior.unknown;
        if (unknown != null && unknown.isSeenBy(h)) {
            posterior.unknown = unknown.spend(h, rows.gain[k]);
            applyGain(ud, h, r, rows.gain[k], posterior.ud);
            return Double.POSITIVE_INFINITY;
        }
        if (r > Ud.TINY) {
            return kernel.update(ud, h, r, posterior.ud, rows.gain[k]);
        }
        double[] cleaned = withoutResidue(ud, h.length, posterior.ud);
        double size = rows.magnitude(k, mean) + 10 * spreadBeforeCancelling(cleaned, h);
        double variance = Ud.between(cleaned, h, h);
        if (variance > Ud.TINY && Math.sqrt(variance) > ROUNDING * size) {
            return kernel.update(cleaned, h, 0, cleaned, rows.gain[k]);
        }
        if (Math.abs(residual) > AGREEMENT * size) {
            int component = rows.noise.order[k];
            throw new IllegalArgumentException(Checks.component(rows.channel.sensor, component) + " is "
                    + rows.channel.reading().value(component) + " with no noise, but differs by " + residual
                    + " from a value that is already known exactly");
        }
        Arrays.fill(rows.gain[k], 0);
        return 0;
    }

    // Once an exact reading has removed the rest of the variance, a residue would pass for real uncertainty.
    private static double[] withoutResidue(double[] ud, int n, double[] cleaned) {
        System.arraycopy(ud, 0, cleaned, 0, ud.length);
        for (int j = 0; j < n; j++) {
            if (cleaned[Ud.at(j, j)] <= RESIDUE * Ud.entry(cleaned, n, j, j)) {
                cleaned[Ud.at(j, j)] = 0;
            }
        }
        return cleaned;
    }

    // P <- (I - K h) P (I - K h)' + K r K', which has the form of a predict.
    private void applyGain(double[] ud, double[] h, double r, double[] gain, double[] next) {
        int n = h.length;
        double[] f = new double[n * n];
        Arrays.setAll(f, at -> (at / n == at % n ? 1 : 0) - gain[at / n] * h[at % n]);
        int last = n - 1;
        while (last > 0 && gain[last] == 0) {
            last--;
        }
        double[] noise = new double[ud.length];
        for (int i = 0; i < last; i++) {
            noise[Ud.at(i, last)] = gain[i] / gain[last];
        }
        noise[Ud.at(last, last)] = r * gain[last] * gain[last];
        kernel.predict(f, noise, ud, next);
    }

    /** The size of the terms that make up the standard deviation of h x, to which its rounding error is relative. */
    static double spreadBeforeCancelling(double[] ud, double[] h) {
        double spread = 0;
        for (int j = 0; j < h.length; j++) {
            double loading = Math.abs(h[j]);
            for (int i = 0; i < j; i++) {
                loading += Math.abs(h[i] * ud[Ud.at(i, j)]);
            }
            spread += loading * Math.sqrt(ud[Ud.at(j, j)]);
        }
        return spread;
    }
}
