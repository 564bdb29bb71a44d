package dev.steelyard.filters.internal.particle;

import dev.steelyard.filters.Resampling;

/**
 * A particle filter's options.
 *
 * @param threshold the share of the particles under which the effective sample size calls for resampling
 */
public record Swarm(int particles, long seed, int threads, Resampling resampling, double threshold) {
    /** The most particles. */
    public static final int LARGEST = 10_000_000;
}
