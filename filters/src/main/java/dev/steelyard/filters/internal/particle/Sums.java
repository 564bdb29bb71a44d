package dev.steelyard.filters.internal.particle;

/**
 * Sums over one tile. The JIT may not reorder additions, so it cannot vectorise a running total. It can vectorise adding
 * the eighths of a full tile to each other, which leaves an eighth of the work.
 */
final class Sums {
    private static final int PART = Tiles.SIZE / 8;
    // Beliefs take sums too, on any thread, and are too many to have scratch space of their own.
    private static final ThreadLocal<double[]> TERMS = ThreadLocal.withInitial(() -> new double[Tiles.SIZE]);
    private static final ThreadLocal<double[]> FOLDED = ThreadLocal.withInitial(() -> new double[PART]);

    private Sums() {}

    static double of(double[] x) {
        return total(x, x.length);
    }

    static double dot(double[] x, double[] y) {
        double[] terms = TERMS.get();
        for (int p = 0; p < x.length; p++) {
            terms[p] = x[p] * y[p];
        }
        return total(terms, x.length);
    }

    /** The sum of w (x - xCentre) (y - yCentre). */
    static double scatter(double[] w, double[] x, double xCentre, double[] y, double yCentre) {
        double[] terms = TERMS.get();
        for (int p = 0; p < w.length; p++) {
            terms[p] = w[p] * (x[p] - xCentre) * (y[p] - yCentre);
        }
        return total(terms, w.length);
    }

    private static double total(double[] x, int length) {
        if (length < Tiles.SIZE) {
            return running(x, length);
        }
        double[] folded = FOLDED.get();
        fold(x, folded);
        return running(folded, PART);
    }

    private static void fold(double[] x, double[] folded) {
        for (int p = 0; p < PART; p++) {
            folded[p] = (x[p] + x[p + PART] + x[p + 2 * PART] + x[p + 3 * PART])
                    + (x[p + 4 * PART] + x[p + 5 * PART] + x[p + 6 * PART] + x[p + 7 * PART]);
        }
    }

    // Four terms at a time, because each addition to the total must wait for the last.
    private static double running(double[] x, int length) {
        double sum = 0;
        int p = 0;
        for (; p < length - 3; p += 4) {
            sum += (x[p] + x[p + 1]) + (x[p + 2] + x[p + 3]);
        }
        for (; p < length; p++) {
            sum += x[p];
        }
        return sum;
    }
}
