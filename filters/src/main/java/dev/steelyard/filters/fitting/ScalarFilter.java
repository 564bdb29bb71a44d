package dev.steelyard.filters.fitting;

import dev.steelyard.models.internal.Initial;
import dev.steelyard.models.internal.Matrices;
import java.util.Arrays;

/**
 * The Kalman recursion that the simulation smoother needs: one scalar reading at a time, with its gain laid open. A
 * diffuse start is a regression (de Jong's form): the mean is m + A z for an unknown start z, which is solved for once,
 * from the whole track. That stays accurate where the first few readings barely determine it.
 */
final class ScalarFilter {
    // An entry of A that is this small has been forgotten, and would soon be slow to compute with.
    private static final double FORGOTTEN = 1e-100;

    final double[] mean;
    final double[][] covariance;

    /** Of the last reading: its gain. */
    final double[] gain;

    /** And its h A / S, followed by e / S at z = 0, for the innovation e with variance S. */
    final double[] surprise;

    private final Initial initial;
    private final int size;
    private final double[][] directions;
    private final LeastSquares start;
    private final double[][] product;
    private final double[] spread;
    private final double[] row;
    private double logVariances;
    private int remembered;

    ScalarFilter(Initial initial) {
        this.initial = initial;
        size = initial.mean.length;
        mean = new double[size];
        covariance = new double[size][size];
        gain = new double[size];
        surprise = new double[initial.diffuse + 1];
        directions = new double[initial.diffuse][size];
        start = new LeastSquares(initial.diffuse);
        product = new double[size][size];
        spread = new double[size];
        row = new double[initial.diffuse + 1];
    }

    /**
     * Starts a track, with the prior's covariance yet to be added. A flat prior is the same with any variance added to
     * it, and the slight one given here lets a reading without noise be weighed.
     */
    void start(double slight) {
        System.arraycopy(initial.mean, 0, mean, 0, size);
        Matrices.clear(covariance, size, size);
        remembered = directions.length;
        Matrices.clear(directions, remembered, size);
        for (int j = 0; j < remembered; j++) {
            directions[j][j] = 1;
            covariance[j][j] = slight;
        }
        start.clear();
        logVariances = 0;
    }

    /** m = F m + drive, A = F A and P = F P F', with the noise yet to be added. */
    void move(double[][] f, double[] drive) {
        Matrices.multiply(f, mean, spread);
        for (int i = 0; i < size; i++) {
            mean[i] = spread[i] + drive[i];
            Matrices.multiply(covariance, f[i], product[i]);
        }
        for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
                covariance[i][j] = Matrices.dot(product[i], f[j]);
                covariance[j][i] = covariance[i][j];
            }
        }
        boolean any = false;
        for (int j = 0; j < remembered; j++) {
            Matrices.multiply(f, directions[j], spread);
            for (int i = 0; i < size; i++) {
                directions[j][i] = Math.abs(spread[i]) < FORGOTTEN ? 0 : spread[i];
                any |= directions[j][i] != 0;
            }
        }
        remembered = any ? remembered : 0;
    }

    /** Weighs y = h x + N(0, r). */
    void weigh(double[] h, double y, double r) {
        Matrices.multiply(covariance, h, spread);
        double variance = Matrices.dot(h, spread) + r;
        Arrays.fill(surprise, 0);
        if (!(variance > 0)) {
            Arrays.fill(gain, 0);
            return;
        }
        double innovation = y - Matrices.dot(h, mean);
        for (int i = 0; i < size; i++) {
            gain[i] = spread[i] / variance;
            mean[i] += gain[i] * innovation;
        }
        for (int j = 0; j < remembered; j++) {
            double seen = Matrices.dot(h, directions[j]);
            for (int i = 0; i < size; i++) {
                directions[j][i] -= gain[i] * seen;
            }
            surprise[j] = seen / variance;
        }
        surprise[directions.length] = innovation / variance;
        double sd = Math.sqrt(variance);
        for (int j = 0; j < row.length; j++) {
            row[j] = surprise[j] * sd;
        }
        start.add(row);
        logVariances += Math.log(variance);
        narrow(h, r);
    }

    /** Of the track so far, less a constant. */
    double logLikelihood() {
        return start.logIntegral() - logVariances / 2;
    }

    /** The most likely z. */
    double[] diffuseStart() {
        return start.coefficients();
    }

    /** Joseph's form, which keeps a small r beside a large P: P = W - (W h' - r k) k', where W = (I - k h) P. */
    private void narrow(double[] h, double r) {
        for (int i = 0; i < size; i++) {
            double[] line = covariance[i];
            for (int j = 0; j < size; j++) {
                line[j] -= gain[i] * spread[j];
            }
            double rest = Matrices.dot(line, h) - r * gain[i];
            for (int j = 0; j <= i; j++) {
                line[j] -= rest * gain[j];
                covariance[j][i] = line[j];
            }
        }
    }
}
