package dev.steelyard.filters.internal.noise;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.filters.internal.Outcome;
import java.nio.ByteBuffer;

/**
 * Watches one sensor for the trap of learning R alone. When Q is too small the estimate lags, the lag is read as noise,
 * R grows and the lag grows with it. Noise changes sign at random and lag does not, so the sign of the trap is an R
 * that has grown while each innovation resembles the last.
 */
final class Runaway {
    private static final double MEMORY = 0.98;
    private static final int SETTLING_READINGS = 30;
    private static final double GROWTH = 4;
    // Under a right model the lag-one correlation over this memory has a standard deviation of about 0.1.
    private static final double CORRELATION = 0.6;

    // For each component: its last scaled innovation, their discounted products and squares, and the least R so far.
    private static final int LAST = 0;
    private static final int PRODUCTS = 1;
    private static final int SQUARES = 2;
    private static final int LEAST = 3;
    private static final int FIELDS = 4;

    private final double[] figures;

    Runaway(int components) {
        this(new double[FIELDS * components]);
    }

    private Runaway(double[] figures) {
        this.figures = figures;
    }

    static Runaway read(ByteBuffer bytes, int components) {
        Runaway runaway = new Runaway(components);
        Bytes.get(bytes, runaway.figures);
        return runaway;
    }

    /** Takes one more innovation, and returns whether R is running away. */
    boolean sees(Outcome outcome, LearntNoise noise) {
        int size = outcome.innovation.length;
        boolean running = false;
        for (int i = 0; i < size; i++) {
            double r = noise.r[i * (size + 1)];
            double scaled = outcome.innovation[i] / Math.sqrt(r);
            if (Double.isFinite(scaled)) {
                int at = FIELDS * i;
                figures[at + PRODUCTS] = MEMORY * figures[at + PRODUCTS] + scaled * figures[at + LAST];
                figures[at + SQUARES] = MEMORY * figures[at + SQUARES] + scaled * scaled;
                figures[at + LAST] = scaled;
                figures[at + LEAST] = figures[at + LEAST] == 0 ? r : Math.min(figures[at + LEAST], r);
                running |= r > GROWTH * figures[at + LEAST]
                        && figures[at + PRODUCTS] > CORRELATION * figures[at + SQUARES];
            }
        }
        return running && noise.readings >= SETTLING_READINGS;
    }

    Runaway copy() {
        return new Runaway(figures.clone());
    }

    void write(Bytes bytes) {
        bytes.put(figures);
    }
}
