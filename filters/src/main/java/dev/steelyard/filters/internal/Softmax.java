package dev.steelyard.filters.internal;

/** Log weights into probabilities, with no overflow. */
public final class Softmax {
    private Softmax() {}

    /** Replaces the first log weights by probabilities, and returns the logarithm of their sum. */
    public static double normalise(double[] weights, int count) {
        double peak = weights[0];
        for (int j = 1; j < count; j++) {
            peak = weights[j] > peak ? weights[j] : peak;
        }
        double sum = 0;
        for (int j = 0; j < count; j++) {
            double below = weights[j] - peak;
            weights[j] = below == 0 ? 1 : Math.exp(below);
            sum += weights[j];
        }
        for (int j = 0; j < count; j++) {
            weights[j] /= sum;
        }
        return peak + Math.log(sum);
    }
}
