package dev.steelyard.filters.fitting;

import dev.steelyard.models.internal.Initial;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Measurement;
import java.util.Arrays;

/**
 * The Kalman recursion that the simulation smoother needs: one scalar reading at a time, with its gain laid open. The
 * covariance is P + kappa D as kappa goes to infinity, where D spans what is still diffuse.
 */
final class ScalarFilter {
    private static final double ROUNDING = 1e-10;

    final double[] mean;
    final double[][] covariance;
    double logLikelihood;

    private final int size;
    private final double[][] diffuse;
    private final double[][] product;
    private final double[] spread;
    private final double[] diffuseSpread;
    private int unknown;

    ScalarFilter(int size) {
        this.size = size;
        mean = new double[size];
        covariance = new double[size][size];
        diffuse = new double[size][size];
        product = new double[size][size];
        spread = new double[size];
        diffuseSpread = new double[size];
    }

    /** Starts a track, with the prior's covariance yet to be added. */
    void start(Initial initial) {
        System.arraycopy(initial.mean, 0, mean, 0, size);
        Matrices.clear(covariance, size, size);
        Matrices.clear(diffuse, size, size);
        unknown = initial.diffuse;
        for (int i = 0; i < unknown; i++) {
            diffuse[i][i] = 1;
        }
        logLikelihood = 0;
    }

    /** x = F x + drive and P = F P F', with the noise yet to be added. */
    void move(double[][] f, double[] drive) {
        Matrices.multiply(f, mean, spread);
        for (int i = 0; i < size; i++) {
            mean[i] = spread[i] + drive[i];
        }
        transform(f, covariance);
        if (unknown > 0) {
            transform(f, diffuse);
        }
    }

    /** Weighs y = h x + N(0, r). It writes the gain, and returns the innovation over its variance. */
    double weigh(double[] h, double y, double r, double[] gain) {
        double innovation = y - Matrices.dot(h, mean);
        Matrices.multiply(covariance, h, spread);
        double variance = Matrices.dot(h, spread) + r;
        double infinite = unknown > 0 ? diffuseVariance(h) : 0;
        if (infinite == 0 && !(variance > 0)) {
            Arrays.fill(gain, 0);
            return 0;
        }
        for (int i = 0; i < size; i++) {
            gain[i] = infinite > 0 ? diffuseSpread[i] / infinite : spread[i] / variance;
            mean[i] += gain[i] * innovation;
        }
        // Joseph's form holds for any gain, and keeps a small r from being lost beside a large P:
        // P = W - (W h' - r k) k', where W = (I - k h) P.
        for (int i = 0; i < size; i++) {
            double[] row = covariance[i];
            for (int j = 0; j < size; j++) {
                row[j] -= gain[i] * spread[j];
            }
            double rest = Matrices.dot(row, h) - r * gain[i];
            for (int j = 0; j <= i; j++) {
                row[j] -= rest * gain[j];
                covariance[j][i] = row[j];
            }
        }
        if (infinite > 0) {
            determine(gain);
            logLikelihood -= Math.log(infinite) / 2;
            return 0;
        }
        logLikelihood -= (Measurement.LOG_TWO_PI + Math.log(variance) + innovation * innovation / variance) / 2;
        return innovation / variance;
    }

    /** h D h', or 0 if that is only rounding. */
    private double diffuseVariance(double[] h) {
        Matrices.multiply(diffuse, h, diffuseSpread);
        double bound = 0;
        for (int i = 0; i < size; i++) {
            bound += h[i] * h[i] * diffuse[i][i];
        }
        double variance = Matrices.dot(h, diffuseSpread);
        return variance > ROUNDING * bound ? variance : 0;
    }

    private void determine(double[] gain) {
        unknown--;
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double left = diffuse[i][j] - gain[i] * diffuseSpread[j];
                diffuse[i][j] = Math.abs(left) > 1e-14 * Math.abs(diffuse[i][j]) ? left : 0;
            }
        }
    }

    private void transform(double[][] f, double[][] symmetric) {
        for (int i = 0; i < size; i++) {
            Matrices.multiply(symmetric, f[i], product[i]);
        }
        for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
                symmetric[i][j] = Matrices.dot(product[i], f[j]);
                symmetric[j][i] = symmetric[i][j];
            }
        }
    }
}
