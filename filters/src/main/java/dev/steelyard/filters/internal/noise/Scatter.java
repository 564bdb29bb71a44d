package dev.steelyard.filters.internal.noise;

import dev.steelyard.filters.internal.kalman.Gaussian;
import dev.steelyard.filters.internal.kalman.Scalars;
import dev.steelyard.models.internal.Columns;
import dev.steelyard.models.internal.Ldl;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Measurement;
import dev.steelyard.models.internal.Ud;
import java.util.Arrays;

/**
 * B = E[v v'] for the noise v of the last reading, given the posterior. Over present components it is r r' + H P+ H',
 * with r = y - H m+. A missing one follows from them by regression on R, plus the variance that they leave unexplained.
 * Each term is semi-definite, so the learnt R stays so.
 */
final class Scatter {
    final double[] scatter;

    private final double[] shift;
    private final double[] residual;
    private final double[][] sensitivity;

    Scatter(int components, int states) {
        scatter = new double[components * components];
        shift = new double[states];
        residual = new double[components];
        sensitivity = new double[components][states];
    }

    /** B, flat and exactly symmetric; valid until the next call. */
    double[] of(Scalars rows, Measurement measurement, Gaussian prior, Gaussian posterior) {
        Ldl noise = rows.noise();
        double[][] part = rows.ownPart();
        int size = residual.length;
        for (int s = 0; s < shift.length; s++) {
            shift[s] = posterior.mean[s] - prior.mean[s];
        }
        for (int i = 0; i < size; i++) {
            residual[i] = 0;
            Arrays.fill(sensitivity[i], 0);
        }
        for (int k = 0; k < noise.count(); k++) {
            double left = rows.innovation[k] - Matrices.dot(rows.independent[k], shift);
            for (int i = 0; noise.variance[k] > 0 && i < size; i++) {
                residual[i] += part[i][k] * left;
                Columns.addScaled(part[i][k], rows.independent[k], sensitivity[i]);
            }
        }
        for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
                double unexplained = measurement.noise(i, j);
                for (int k = 0; k < noise.count(); k++) {
                    unexplained -= part[i][k] * noise.variance[k] * part[j][k];
                }
                scatter[i * size + j] = residual[i] * residual[j]
                        + Ud.between(posterior.ud, sensitivity[i], sensitivity[j])
                        + unexplained;
                scatter[j * size + i] = scatter[i * size + j];
            }
        }
        return scatter;
    }
}
