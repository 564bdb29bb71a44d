package dev.steelyard.filters.conjugate;

import dev.steelyard.models.internal.Checks;
import java.util.Arrays;

/** The statistics of normal readings. They are kept about their own mean, so a large offset costs no accuracy. */
final class Moments extends Statistics {
    final Wide count;
    final double[] mean;
    final Scatter scatter;

    Moments(Wide count, double[] mean, Scatter scatter) {
        this.count = count;
        this.mean = mean;
        this.scatter = scatter;
    }

    static Moments of(double[] reading, int size) {
        return new Moments(Wide.ONE, Checks.vector("the reading", reading, size), Scatter.zero(size));
    }

    static Moments from(Statistics statistics, int size) {
        if (statistics instanceof Moments moments && moments.mean.length == size) {
            return moments;
        }
        throw statistics.mismatch("moments of size " + size);
    }

    @Override
    public Moments plus(Statistics other) {
        Moments more = from(other, mean.length);
        // Stepping from the heavier mean loses nothing when the lighter has next to no weight.
        return more.count.exceeds(count) ? more.pooledWith(this) : pooledWith(more);
    }

    /** The sum of (x - centre)(x - centre)'. */
    Scatter about(double[] centre) {
        return scatter.plusGap(count, mean, centre);
    }

    @Override
    String form() {
        return "moments of size " + mean.length;
    }

    // S = S1 + S2 + n1 n2 / (n1 + n2) (m2 - m1)(m2 - m1)'
    private Moments pooledWith(Moments lighter) {
        Wide total = count.plus(lighter.count);
        Wide share = lighter.count.over(total);
        double[] pooled = new double[mean.length];
        Arrays.setAll(
                pooled,
                i -> mean[i]
                        + Wide.of(lighter.mean[i]).minus(mean[i]).times(share).value());
        return new Moments(total, pooled, scatter.plus(lighter).plusGap(count.times(share), lighter.mean, mean));
    }
}
