package dev.steelyard.filters.internal.smoothing;

import java.util.Arrays;

/** Arithmetic on the directions of a diffuse start, in which, as in the filter, a sum that cancels is exactly zero. */
final class Directions {
    static final double[][] NONE = new double[0][];

    private static final double CANCELLED = 1e-11;

    private Directions() {}

    /** The dot product of so many entries, from these offsets on. */
    static double dot(double[] left, int leftOffset, double[] right, int rightOffset, int length) {
        double sum = 0;
        double size = 0;
        for (int i = 0; i < length; i++) {
            double term = left[leftOffset + i] * right[rightOffset + i];
            sum += term;
            size += Math.abs(term);
        }
        return flushed(sum, size);
    }

    /** A sum whose terms had this size. */
    static double flushed(double sum, double size) {
        return Math.abs(sum) <= CANCELLED * size ? 0 : sum;
    }

    /** Scales a direction exactly, so that its entries from this offset on can neither overflow nor fade to zero. */
    static double[] rescaled(double[] direction, int offset) {
        double largest = Arrays.stream(direction, offset, direction.length)
                .map(Math::abs)
                .max()
                .orElse(0);
        int exponent = largest == 0 ? 0 : Math.getExponent(largest);
        return Arrays.stream(direction).map(each -> Math.scalb(each, -exponent)).toArray();
    }
}
