package dev.steelyard.bench;

/**
 * A measured number with its standard error, so that a real difference can be told from luck. A part is NaN if the data
 * cannot give it. It prints to the digits that mean something. Immutable, and not for you to implement.
 */
public interface Figure {
    /** What was measured. */
    double value();

    /** Its standard error. */
    double error();

    /** Half the width of its 95% confidence interval, by Student's t. */
    double margin();

    /** Whether zero is inside the confidence interval, or there are too few data to have one. */
    boolean isWithinNoise();
}
