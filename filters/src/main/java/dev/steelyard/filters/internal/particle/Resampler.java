package dev.steelyard.filters.internal.particle;

import dev.steelyard.filters.Resampling;
import dev.steelyard.models.internal.RandomStream;
import java.util.Arrays;

/**
 * Chooses each new particle's ancestor. Every scheme lays N sorted points along the weights, summed up to N, and gives
 * a particle a child for each point that falls on it, so that it has N w children on average.
 */
final class Resampler {
    private static final int AHEAD = 3;

    private final Resampling scheme;
    private final int particles;
    // Longer than the cloud, so that children can be written before it is known how many there are.
    private final int[] ancestors;
    private final double[] points;

    Resampler(Resampling scheme, int particles) {
        this.scheme = scheme;
        this.particles = particles;
        ancestors = new int[particles + AHEAD + 1];
        points = new double[scheme == Resampling.SYSTEMATIC ? 0 : particles];
    }

    /** The ancestors, in order, in the first N places; valid until the next call. */
    int[] draw(Weights weights, RandomStream random) {
        int filled = switch (scheme) {
            case SYSTEMATIC -> systematic(weights, random.nextDouble());
            case STRATIFIED -> walk(weights, oneInEachStratum(random), false);
            case MULTINOMIAL -> walk(weights, sortedUniforms(particles, random), false);
            case RESIDUAL -> walk(weights, sortedUniforms(particles - sureChildren(weights), random), true);
        };
        // Rounding can leave the last point past the end of the weights.
        for (int i = filled; i < particles; i++) {
            ancestors[i] = ancestors[Math.max(0, i - 1)];
        }
        return ancestors;
    }

    // The points are i + 1 - u, so floor(sum + u) of them lie at or below a sum.
    private int systematic(Weights weights, double u) {
        double sum = u;
        int filled = 0;
        for (int tile = 0; tile < weights.relative.length; tile++) {
            double[] relative = weights.relative[tile];
            double scale = weights.scale[tile] * particles;
            int first = tile << Tiles.SHIFT;
            for (int p = 0; p < relative.length; p++) {
                sum += scale * relative[p];
                filled = adopt(first + p, filled, (int) sum);
            }
        }
        return filled;
    }

    // Few particles have over three children. Writing three regardless, for the next to overwrite, spares a branch
    // that the processor could not predict.
    private int adopt(int ancestor, int from, int to) {
        ancestors[from] = ancestor;
        ancestors[from + 1] = ancestor;
        ancestors[from + 2] = ancestor;
        if (to > from + AHEAD) {
            Arrays.fill(ancestors, from + AHEAD, to, ancestor);
        }
        return to;
    }

    // Residual resampling gives each particle the whole part of N w, and lays the points along the fractions.
    private int walk(Weights weights, int pointCount, boolean residual) {
        double sum = 0;
        int sure = 0;
        int passed = 0;
        int filled = 0;
        for (int i = 0; i < particles; i++) {
            double children = meanChildren(weights, i);
            int whole = residual ? (int) children : 0;
            sure += whole;
            sum += children - whole;
            while (passed < pointCount && points[passed] < sum) {
                passed++;
            }
            filled = adopt(i, filled, sure + passed);
        }
        return filled;
    }

    private int oneInEachStratum(RandomStream random) {
        for (int i = 0; i < particles; i++) {
            points[i] = i + random.nextDouble();
        }
        return particles;
    }

    private int sureChildren(Weights weights) {
        int sure = 0;
        for (int i = 0; i < particles; i++) {
            sure += (int) meanChildren(weights, i);
        }
        return Math.min(sure, particles);
    }

    private double meanChildren(Weights weights, int i) {
        int tile = i >> Tiles.SHIFT;
        return weights.scale[tile] * particles * weights.relative[tile][i & (Tiles.SIZE - 1)];
    }

    // The partial sums of count + 1 exponentials, scaled by their total, are sorted uniforms.
    private int sortedUniforms(int count, RandomStream random) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += random.nextExponential();
            points[i] = sum;
        }
        double scale = count / (sum + random.nextExponential());
        for (int i = 0; i < count; i++) {
            points[i] *= scale;
        }
        return count;
    }
}
