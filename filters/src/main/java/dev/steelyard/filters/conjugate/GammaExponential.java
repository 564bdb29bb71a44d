package dev.steelyard.filters.conjugate;

import java.util.random.RandomGenerator;

/** A rate, from waiting times. The predictive is Lomax. */
final class GammaExponential extends GammaPair {
    GammaExponential(Wide shape, Wide rate) {
        super(shape, rate);
    }

    @Override
    public Statistics statistics(double... reading) {
        return new Totals(1, Inputs.magnitude(reading));
    }

    @Override
    public Pair jeffreys() {
        return with(Wide.ZERO, Wide.ZERO);
    }

    @Override
    public double sampleSize() {
        return shape.value();
    }

    @Override
    Pair with(Wide newShape, Wide newRate) {
        return new GammaExponential(newShape, newRate);
    }

    @Override
    double[] totals(Statistics statistics) {
        double[] totals = Totals.from(statistics, 2);
        Inputs.whole("events", totals[0]);
        return totals;
    }

    @Override
    String layout() {
        return "gamma-exponential";
    }

    @Override
    double logEvidence(Statistics statistics) {
        double[] totals = totals(statistics);
        double events = totals[0];
        double time = totals[1];
        return logQuiet(time)
                + (events == 0
                        ? 0
                        : Gammas.logRising(shape, events)
                                - events * rate.plus(time).log());
    }

    @Override
    double[] drawReading(RandomGenerator random, double size) {
        Inputs.single(size);
        return new double[] {
            Wide.of(random.nextExponential()).over(draw(random)[0]).value()
        };
    }
}
