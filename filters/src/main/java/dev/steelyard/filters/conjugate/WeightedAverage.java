package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Figures;
import java.util.Optional;

/**
 * A posterior mean as the point at which the prior and the readings balance: w times the mean of the prior, plus 1 - w
 * times the estimate from the readings, where w is the weight of the prior.
 * Immutable. Made by {@link Pair#average}.
 */
public final class WeightedAverage {
    private final double prior;
    private final double data;
    private final double priorWeight;

    private WeightedAverage(double prior, double data, double priorWeight) {
        this.prior = prior;
        this.data = data;
        this.priorWeight = priorWeight;
    }

    /** The prior's mean. */
    public double prior() {
        return prior;
    }

    /** The estimate from the readings alone. */
    public double data() {
        return data;
    }

    /** The prior's share, from 0 to 1; the readings have the rest. */
    public double priorWeight() {
        return priorWeight;
    }

    /** The posterior mean. */
    public double posterior() {
        return priorWeight * prior + (1 - priorWeight) * data;
    }

    @Override
    public String toString() {
        return Figures.of(posterior(), 6) + " = " + Figures.of(priorWeight, 6) + " * " + Figures.of(prior, 6) + " + "
                + Figures.of(1 - priorWeight, 6) + " * " + Figures.of(data, 6);
    }

    static Optional<WeightedAverage> of(Wide prior, Wide priorSize, Wide data, Wide dataSize) {
        double weight = priorSize.over(priorSize.plus(dataSize)).value();
        return Optional.of(new WeightedAverage(prior.value(), data.value(), weight));
    }
}
