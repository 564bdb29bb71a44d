package dev.steelyard.filters.internal.mixture;

import java.util.Arrays;

/** Weights that stay logarithms, so that one too small for a double can still grow back. */
final class LogWeights {
    static final double IMPOSSIBLE = Double.NEGATIVE_INFINITY;

    private LogWeights() {}

    /** Of relative probabilities. */
    static double[] of(double[] relative) {
        double[] logWeights = Arrays.stream(relative).map(Math::log).toArray();
        normalise(logWeights);
        return logWeights;
    }

    /** The first of the heaviest. */
    static int best(double[] logWeights) {
        int best = 0;
        for (int i = 1; i < logWeights.length; i++) {
            best = logWeights[i] > logWeights[best] ? i : best;
        }
        return best;
    }

    /** Makes the weights sum to 1, unless all are zero, and returns the logarithm of their old sum. */
    static double normalise(double[] logWeights) {
        double peak = logWeights[best(logWeights)];
        if (peak == IMPOSSIBLE) {
            return IMPOSSIBLE;
        }
        double sum = 0;
        for (double each : logWeights) {
            sum += Math.exp(each - peak);
        }
        double logSum = Math.log(sum);
        for (int i = 0; i < logWeights.length; i++) {
            // The peak goes first: a huge one would swallow the sum.
            logWeights[i] = (logWeights[i] - peak) - logSum;
        }
        return peak + logSum;
    }
}
