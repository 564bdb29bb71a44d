package dev.steelyard.filters.internal.noise;

import dev.steelyard.filters.internal.Figures;
import dev.steelyard.models.internal.Checks;
import java.util.List;

/**
 * How a filter learns noise.
 *
 * @param weight how many readings the sensor's own R is worth
 * @param forgetting the share of the statistics that is kept at each reading
 * @param ramp whether the first readings, which are weighed under a guess, are forgotten faster
 */
public record Learning(double weight, double forgetting, boolean ramp) {
    /** For an R that is only a guess. */
    public static final Learning FROM_A_GUESS = new Learning(1, 0.98, true);

    /** An R that is given a weight is trusted, and needs no ramp. */
    public Learning withWeight(double readings) {
        return new Learning(Checks.positive("weight", readings), forgetting, false);
    }

    public Learning withForgetting(double kept) {
        return new Learning(weight, Checks.share("forgetting", kept), ramp);
    }

    /** The share kept at the k-th reading, counted from 1. */
    public double kept(long k) {
        return ramp ? Math.min(forgetting, (k + 1.0) / (k + 9.0)) : forgetting;
    }

    /** In words. A guess has no weight to speak of. */
    public List<String> options() {
        String kept = "forgetting " + Figures.of(forgetting);
        return ramp ? List.of(kept) : List.of("weight " + Figures.of(weight), kept);
    }
}
