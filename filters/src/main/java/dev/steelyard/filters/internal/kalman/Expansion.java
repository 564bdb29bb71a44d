package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Figures;

/** How a function of a Gaussian is replaced by a linear one. */
public sealed interface Expansion {

    /** By its Jacobian, taken up to so many times for a reading. */
    record Taylor(int iterations) implements Expansion {
        @Override
        public String toString() {
            return iterations == 1 ? "extended" : "extended(" + iterations + ")";
        }
    }

    /** By a regression on the scaled sigma points. */
    record SigmaPoints(double alpha, double beta, double kappa) implements Expansion {
        public static final SigmaPoints USUAL = new SigmaPoints(1, 2, 0);

        @Override
        public String toString() {
            return equals(USUAL)
                    ? "unscented"
                    : "unscented(" + Figures.of(alpha) + ", " + Figures.of(beta) + ", " + Figures.of(kappa) + ")";
        }
    }
}
