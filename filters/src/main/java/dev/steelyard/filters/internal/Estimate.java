package dev.steelyard.filters.internal;

import java.util.Map;
import java.util.OptionalDouble;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.jspecify.annotations.Nullable;

/** The part of a belief that differs between kinds of filter. */
public interface Estimate {
    Estimate copy();

    /** NaN if the state is not yet determined. */
    double mean(int state);

    /** NaN if either state is not yet determined. Exactly symmetric. */
    double covariance(int row, int column);

    void write(Bytes bytes);

    /** That of a Gaussian, unless overridden. */
    default double quantile(int state, double probability) {
        double z = NormalDistribution.of(0, 1).inverseCumulativeProbability(probability);
        return mean(state) + z * Math.sqrt(covariance(state, state));
    }

    /** The flat R that has been learnt for a sensor, if any. */
    default double @Nullable [] noise(int sensor) {
        return null;
    }

    /** The factor on the model's Q that has been learnt. */
    default double processNoiseScale() {
        return 1;
    }

    /** By name and in order, if it is a mixture of modes. */
    default Map<String, Double> modeProbabilities() {
        return Map.of();
    }

    /** The particles, if it is a cloud. */
    default @Nullable WeightedSample sample() {
        return null;
    }

    default OptionalDouble effectiveSampleSize() {
        return OptionalDouble.empty();
    }
}
