package dev.steelyard.models.internal;

import java.util.random.RandomGenerator;
import org.apache.commons.rng.core.source64.XoRoShiRo128PlusPlus;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * A Commons RNG stream that can be restarted, without allocating, at a place given by three numbers. So all that a
 * belief keeps of its random state is a seed and a count of steps, and any thread can draw for any tile.
 */
public final class RandomStream implements RandomGenerator {
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private final Source source = new Source();
    private final ZigguratSampler.NormalizedGaussian gaussian = ZigguratSampler.NormalizedGaussian.of(source);
    private final ZigguratSampler.Exponential exponential = ZigguratSampler.Exponential.of(source);

    /** Mixes a value into a hash, with SplitMix64's finaliser. */
    public static long mix(long hash, long value) {
        long z = hash + GOLDEN_RATIO * (value + 1);
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    /** Starts the stream that belongs to this seed, step and tile. */
    public void restart(long seed, long step, long tile) {
        long first = mix(mix(mix(0, seed), step), tile);
        source.restart(first, mix(mix(first, seed), step));
    }

    @Override
    public long nextLong() {
        return source.nextLong();
    }

    @Override
    public double nextGaussian() {
        return gaussian.sample();
    }

    @Override
    public double nextExponential() {
        return exponential.sample();
    }

    private static final class Source extends XoRoShiRo128PlusPlus {
        Source() {
            super(1, 1);
        }

        // An all-zero state would give zeros for ever.
        void restart(long first, long second) {
            state0 = first;
            state1 = second | 1;
        }
    }
}
