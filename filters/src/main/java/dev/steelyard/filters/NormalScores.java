package dev.steelyard.filters;

import dev.steelyard.filters.conjugate.Pair;
import dev.steelyard.models.Reading;
import dev.steelyard.models.numerics.Matrices;
import dev.steelyard.models.numerics.RandomStream;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;

/**
 * Where each component of a reading fell in its predictive distribution, on the scale of N(0, 1). Under a right model
 * a component's scores are independent draws of that. A score is NaN where there is none.
 */
public final class NormalScores {
    private static final NormalDistribution STANDARD = NormalDistribution.of(0, 1);
    // A filter that expects outliers is not contradicted by one, however far out.
    private static final double OUTLIER = 3;
    private static final int ON_EACH_SIDE = 5;
    private static final int MOST_DRAWS = 4096;

    private NormalScores() {}

    /** Those of a Gaussian sensor: its whitened innovations, with a Student t's tails drawn in. */
    public static double[] of(Update update) {
        double[] scores = update.whitenedInnovation();
        double dof = update.tailDof;
        boolean mayBeOutlier = update.weight() < 1 && !update.isTakeover();
        for (int i = 0; i < scores.length; i++) {
            double z = scores[i];
            // Wallace's approximation, for an innovation that was scaled to a variance of 1.
            z = Double.isInfinite(dof) ? z : Math.signum(z) * Math.sqrt((dof - 0.5) * Math.log1p(z * z / (dof - 2)));
            scores[i] = mayBeOutlier ? Math.max(-OUTLIER, Math.min(z, OUTLIER)) : z;
        }
        return scores;
    }

    /** Those of any sensor that can be simulated, under a particle filter. Call it before observing the reading. */
    public static double[] of(Filter filter, Belief belief, Reading reading) {
        ReadingSampler sampler = new ReadingSampler(filter, belief, reading);
        double[] upTo = sampler.weights.clone();
        Arrays.parallelPrefix(upTo, Double::sum);
        RandomStream random =
                random(belief.stream + reading.sensor().name().hashCode(), reading.time(), belief.logLikelihood);
        return ofRanks(sampler.valuesOf(reading), random, () -> {
            int found = Arrays.binarySearch(upTo, random.nextDouble() * upTo[upTo.length - 1]);
            return sampler.sample(found < 0 ? -found - 1 : found, random);
        });
    }

    /** Those of a reading that a pair is yet to observe. Trials and an exposure have none. */
    public static double[] of(Pair pair, double time, double... reading) {
        if (!pair.isProper()) {
            return Matrices.filled(reading.length, Double.NaN);
        }
        RandomStream random = random(0, time, pair.logPredictive(reading));
        return ofRanks(pair.outcomeOf(reading), random, () -> pair.samplePredictive(random, pair.sizeOf(reading)));
    }

    /**
     * A reading's quantile u, with ties broken at random, is uniform. Given that a draws fell below it and b above, u is
     * Beta(a + 1, b + 1), whenever the drawing stopped. So a draw of that is exactly uniform too, and few draws are needed.
     */
    private static double[] ofRanks(double[] values, RandomGenerator random, Supplier<double[]> draws) {
        int[] below = new int[values.length];
        double[] shareOfTies = random.doubles(values.length).toArray();
        int count = 0;
        for (boolean more = true; more && count < MOST_DRAWS; ) {
            double[] draw = draws.get();
            count++;
            more = false;
            for (int i = 0; i < values.length; i++) {
                below[i] +=
                        draw[i] < values[i] || (draw[i] == values[i] && random.nextDouble() < shareOfTies[i]) ? 1 : 0;
                more |= !Double.isNaN(values[i]) && Math.min(below[i], count - below[i]) < ON_EACH_SIDE;
            }
        }
        double[] scores = values.clone();
        UniformRandomProvider source = random::nextLong;
        for (int i = 0; i < scores.length; i++) {
            double u = BetaDistribution.of(below[i] + 1, count - below[i] + 1)
                    .createSampler(source)
                    .sample();
            scores[i] = Double.isNaN(values[i]) ? Double.NaN : STANDARD.inverseCumulativeProbability(u);
        }
        return scores;
    }

    private static RandomStream random(long stream, double time, double history) {
        RandomStream random = new RandomStream();
        random.restart(stream, Double.doubleToLongBits(time), Double.doubleToLongBits(history));
        return random;
    }
}
