package dev.steelyard.filters.internal.smoothing;

import dev.steelyard.filters.internal.WeightedSample;
import dev.steelyard.models.internal.Angles;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Ud;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** The cloud after the last reading of one time, and the step that led to that time. */
final class Snapshot {
    final Interval step;
    /** Flat, by particle and then state. */
    final double[] states;

    final double[] weights;

    /** Whether a shadow track took over, so that the cloud does not descend from the one before. */
    final boolean restarted;

    Snapshot(Interval step, WeightedSample cloud, boolean restarted) {
        this.step = step;
        this.restarted = restarted;
        states = Matrices.flat(cloud.states());
        weights = cloud.weights();
    }

    /** Puts each path on a particle, by weight alone. */
    void scatter(int[] paths, RandomGenerator random) {
        double[] totals = BackwardKernel.cumulative(weights.clone());
        Arrays.setAll(paths, path -> BackwardKernel.pick(totals, random));
    }

    /** The moments, as {@link Trail#retrace} gives them, of the particles under these shares. */
    double[] moments(double[] shares, int[] angles) {
        int n = states.length / shares.length;
        double[] moments = new double[n + Ud.length(n)];
        for (int s = 0; s < n; s++) {
            for (int p = 0; p < shares.length; p++) {
                moments[s] += shares[p] > 0 ? shares[p] * states[p * n + s] : 0;
            }
        }
        for (int s : angles) {
            moments[s] = direction(shares, s, n);
        }
        double[] away = new double[n];
        for (int p = 0; p < shares.length; p++) {
            if (shares[p] > 0) {
                for (int s = 0; s < n; s++) {
                    away[s] = states[p * n + s] - moments[s];
                }
                Angles.wrap(away, angles);
                for (int j = 0; j < n; j++) {
                    for (int i = 0; i <= j; i++) {
                        moments[n + Ud.at(i, j)] += shares[p] * away[i] * away[j];
                    }
                }
            }
        }
        return moments;
    }

    private double direction(double[] shares, int state, int n) {
        double sin = 0;
        double cos = 0;
        for (int p = 0; p < shares.length; p++) {
            if (shares[p] > 0) {
                sin += shares[p] * Math.sin(states[p * n + state]);
                cos += shares[p] * Math.cos(states[p * n + state]);
            }
        }
        return Math.atan2(sin, cos);
    }
}
