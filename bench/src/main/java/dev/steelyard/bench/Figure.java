package dev.steelyard.bench;

import dev.steelyard.filters.internal.Figures;

/**
 * A measured number with its standard error, so that a real difference can be told from luck. Either part is NaN if the
 * data cannot give it.
 *
 * @param error its standard error
 * @param margin half the width of its 95% confidence interval, by Student's t
 */
public record Figure(double value, double error, double margin) {
    /** Whether zero is inside the confidence interval, or there are too few data to have one. */
    public boolean isWithinNoise() {
        return !(Math.abs(value) > margin);
    }

    /** The value and its standard error, to the digits that mean something. */
    @Override
    public String toString() {
        return error > 0 && Double.isFinite(value + error) ? Figures.withSd(value, error) : Figures.of(value, 4);
    }
}
