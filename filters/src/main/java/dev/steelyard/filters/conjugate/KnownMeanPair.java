package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** The spread of normal readings about a known mean. The dof gains their count, and the scatter theirs. */
abstract class KnownMeanPair extends Pair {
    final double[] centre;
    final Spread spread;

    KnownMeanPair(double[] centre, Spread spread) {
        this.centre = centre;
        this.spread = spread;
    }

    /** A pair of the same kind. */
    abstract Pair with(Spread newSpread);

    @Override
    public Statistics statistics(double... reading) {
        return Moments.of(reading, centre.length);
    }

    @Override
    public Pair observe(Statistics statistics) {
        return with(after(Moments.from(statistics, centre.length)));
    }

    @Override
    public Pair jeffreys() {
        return with(Spread.of(0, Scatter.zero(centre.length)));
    }

    @Override
    public boolean isProper() {
        return spread.isProper();
    }

    @Override
    public double sampleSize() {
        return spread.dof().value();
    }

    @Override
    String likelihood() {
        return layout() + " about " + Arrays.toString(centre);
    }

    @Override
    Pair faded(double factor) {
        return with(spread.faded(factor));
    }

    @Override
    double logEvidence(Statistics statistics) {
        Moments data = Moments.from(statistics, centre.length);
        return spread.logEvidence(after(data), data.count.value());
    }

    @Override
    double[] drawReading(RandomGenerator random, double size) {
        Inputs.single(size);
        return Wides.values(Draws.normal(centre, Wide.ONE, spread.drawRoot(random), random));
    }

    @Override
    void write(Bytes bytes) {
        spread.write(bytes);
    }

    @Override
    Pair read(ByteBuffer bytes) {
        return with(spread.read(bytes));
    }

    private Spread after(Moments data) {
        return new Spread(
                spread.excess().plus(data.count), spread.scatter().plus(data).plusGap(data.count, data.mean, centre));
    }
}
