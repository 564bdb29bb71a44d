package dev.steelyard.bench.accuracy;

import java.util.random.RandomGenerator;

/**
 * A target in the plane under constant velocity, with q = 0.1 and R = [[4, 1], [1, 2]], and what goes wrong with it.
 * An outlier lies 30 standard deviations out, in a random direction.
 */
enum World {
    CLEAN,
    /** R is 25 times larger in the second half. */
    JUMP,
    /** One reading in ten is an outlier. */
    OUTLIERS,
    /** Three in ten are. */
    MANY_OUTLIERS,
    /** The noise is Student's t with 2 degrees of freedom. */
    HEAVY_TAILS,
    /** Ten readings in a row of every hundred are outliers. */
    BURSTS,
    /** Halfway, (20, -20) is added to the velocity. */
    MANOEUVRE,
    /** The same, but in the middle of a step and not at its start. */
    MID_STEP_MANOEUVRE;

    static final int STEPS = 1000;
    static final double Q = 0.1;
    static final double[][] R = {{4, 1}, {1, 2}};

    boolean hasOutlierAt(int step, RandomGenerator random) {
        return switch (this) {
            case OUTLIERS -> random.nextDouble() < 0.1;
            case MANY_OUTLIERS -> random.nextDouble() < 0.3;
            case BURSTS -> step % 100 >= 50 && step % 100 < 60;
            default -> false;
        };
    }

    /** The factor on R. */
    double noiseScaleAt(int step, RandomGenerator random) {
        return switch (this) {
            case JUMP -> step < STEPS / 2 ? 1 : 25;
            case HEAVY_TAILS -> 1 / random.nextExponential();
            default -> 1;
        };
    }

    /** For how much of this step a new velocity has already acted; negative if there is none. */
    double manoeuvreAt(int step) {
        if (step != STEPS / 2) {
            return -1;
        }
        return this == MANOEUVRE ? 0 : this == MID_STEP_MANOEUVRE ? 0.5 : -1;
    }
}
