package dev.steelyard.filters.conjugate;

import java.util.Optional;

/**
 * A posterior mean as the point at which the prior and the readings balance: w times the mean of the prior, plus 1 - w
 * times the estimate from the readings, where w is the weight of the prior.
 *
 * @param prior the prior's mean
 * @param data the estimate from the readings alone
 * @param priorWeight the prior's share, from 0 to 1; the readings have the rest
 */
public record WeightedAverage(double prior, double data, double priorWeight) {
    /** The posterior mean. */
    public double posterior() {
        return priorWeight * prior + (1 - priorWeight) * data;
    }

    static Optional<WeightedAverage> of(Wide prior, Wide priorSize, Wide data, Wide dataSize) {
        double weight = priorSize.over(priorSize.plus(dataSize)).value();
        return Optional.of(new WeightedAverage(prior.value(), data.value(), weight));
    }
}
