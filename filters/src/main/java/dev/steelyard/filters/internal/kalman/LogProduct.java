package dev.steelyard.filters.internal.kalman;

/** Variances are multiplied up, so as to take one logarithm, for as long as the product is far from overflow. */
public final class LogProduct {
    private static final double LARGEST = 1e100;

    private LogProduct() {}

    public static boolean isSafe(double product) {
        return product < LARGEST && product > 1 / LARGEST;
    }
}
