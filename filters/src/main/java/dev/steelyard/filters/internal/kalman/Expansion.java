package dev.steelyard.filters.internal.kalman;

/** How a function of a Gaussian is replaced by a linear one. */
public sealed interface Expansion {

    /** By its Jacobian, taken up to so many times for a reading. */
    record Taylor(int iterations) implements Expansion {}

    /** By a regression on the scaled sigma points. */
    record SigmaPoints(double alpha, double beta, double kappa) implements Expansion {
        public static final SigmaPoints USUAL = new SigmaPoints(1, 2, 0);
    }
}
