package dev.steelyard.filters;

/** How a particle filter chooses which particles go on. Under each, a particle has N w children on average. */
public enum Resampling {
    /** Evenly spaced points with one random start: the fastest, and usually the least noisy. */
    SYSTEMATIC,
    /** One random point in each of N equal strata. */
    STRATIFIED,
    /** The whole part of N w for certain, and the rest at random. */
    RESIDUAL,
    /** N independent draws: the noisiest. */
    MULTINOMIAL
}
