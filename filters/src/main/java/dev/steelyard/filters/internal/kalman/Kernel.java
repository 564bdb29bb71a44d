package dev.steelyard.filters.internal.kalman;

/** The arithmetic of a Kalman step for one state size, on flat matrices and packed UD factors. */
public interface Kernel {
    /** Straight-line code for a small size, and loops otherwise. A kernel serves one thread. */
    static Kernel of(int size) {
        return UnrolledKernels.of(size);
    }

    double dot(double[] left, double[] right);

    /** to = from + factor * direction. {@code to} may be {@code from}. */
    void addScaled(double[] from, double factor, double[] direction, double[] to);

    /** next = F x, into another array. */
    void multiply(double[] f, double[] x, double[] next);

    /** Copies a mean and its factors, unless a number is not finite. Returns whether it did. */
    boolean copyIfFinite(double[] mean, double[] ud, double[] toMean, double[] toUd);

    /** The factors of F P F' + Q, from those of P and of Q. {@code next} may be {@code ud}. */
    void predict(double[] f, double[] noise, double[] ud, double[] next);

    /**
     * Weighs one scalar reading h x + N(0, r). It writes the factors of P - K h P, which may replace those of P, and
     * the gain K = P h' / alpha, and returns alpha = h P h' + r.
     */
    double update(double[] ud, double[] h, double r, double[] next, double[] gain);
}
