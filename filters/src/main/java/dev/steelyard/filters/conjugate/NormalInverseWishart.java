package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.models.internal.Checks;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A mean and a covariance. The prior pools with the readings as if it were {@code weight} of them. */
class NormalInverseWishart extends Pair {
    final Wide weight;
    final double[] centre;
    final Spread spread;
    private final int size;

    NormalInverseWishart(Wide weight, double[] centre, Spread spread) {
        this.weight = weight;
        this.centre = centre;
        this.spread = spread;
        size = centre.length;
    }

    /** A pair of the same kind. */
    NormalInverseWishart with(Wide newWeight, double[] newCentre, Spread newSpread) {
        return new NormalInverseWishart(newWeight, newCentre, newSpread);
    }

    @Override
    public Statistics statistics(double... reading) {
        return Moments.of(reading, size);
    }

    @Override
    public NormalInverseWishart observe(Statistics statistics) {
        Moments data = Moments.from(statistics, size);
        Moments pooled = new Moments(weight, centre, spread.scatter()).plus(data);
        return with(pooled.count, pooled.mean, new Spread(spread.excess().plus(data.count), pooled.scatter));
    }

    // Flat in the mean, times |C|^(-(d + 1) / 2): the weight is 0 and dof is -1.
    @Override
    public Pair jeffreys() {
        return with(Wide.ZERO, new double[size], new Spread(Wide.of(-size), Scatter.zero(size)));
    }

    @Override
    public boolean isProper() {
        return weight.isPositive() && spread.isProper();
    }

    @Override
    public double sampleSize() {
        return weight.value();
    }

    @Override
    public List<String> components() {
        return Stream.concat(Checks.numbered("mean", size).stream(), spread.names("covariance").stream())
                .toList();
    }

    @Override
    String layout() {
        return "normal-inverse-wishart of size " + size;
    }

    @Override
    Pair faded(double factor) {
        return with(weight.times(factor), centre, spread.faded(factor));
    }

    @Override
    void describe(BiConsumer<String, Double> hyperparameter) {
        for (int i = 0; i < size; i++) {
            hyperparameter.accept("mean" + i, centre[i]);
        }
        hyperparameter.accept("weight", weight.value());
        spread.describe(spread.scatter()::at, hyperparameter);
    }

    // The covariance's mean is no average: it has a third term, for the gap between the two means.
    @Override
    Optional<WeightedAverage> averageOf(int component, Statistics statistics) {
        Moments data = Moments.from(statistics, size);
        return component < size
                ? WeightedAverage.of(meanOf(component), weight, Wide.of(data.mean[component]), data.count)
                : Optional.empty();
    }

    @Override
    Wide[] means() {
        return joined(Wides.vector(size, this::meanOf), spread.means());
    }

    @Override
    Wide[][] covariances() {
        Wide[][] ofSpread = spread.covariances();
        Wide cross = spread.hasMoment(3) ? Wide.ZERO : Wide.NAN;
        return Wides.symmetric(
                size + ofSpread.length,
                (i, j) -> j < size ? spread.mean(i, j).over(weight) : i < size ? cross : ofSpread[i - size][j - size]);
    }

    @Override
    DoubleUnaryOperator cdf(int component) {
        if (component >= size) {
            return spread.covarianceCdf(component - size);
        }
        Wide width = spread.scatter().at(component, component).over(weight);
        return x -> Cdfs.student(spread.excess(), Wide.of(x).minus(centre[component]), width);
    }

    @Override
    double logEvidence(Statistics statistics) {
        Wide count = Moments.from(statistics, size).count;
        return spread.logEvidence(observe(statistics).spread, count.value())
                - size / 2.0 * count.over(weight).log1p();
    }

    @Override
    Wide[] draw(RandomGenerator random) {
        Wide[][] root = spread.drawRoot(random);
        return joined(Draws.normal(centre, Wide.ONE.over(weight), root, random), Wides.triangle(Wides.square(root)));
    }

    @Override
    double[] drawReading(RandomGenerator random, double trials) {
        Inputs.single(trials);
        return Wides.values(Draws.normal(centre, Wide.ONE.over(weight).plus(1), spread.drawRoot(random), random));
    }

    @Override
    void write(Bytes bytes) {
        weight.write(bytes.put(centre));
        spread.write(bytes);
    }

    @Override
    Pair read(ByteBuffer bytes) {
        double[] saved = new double[size];
        Bytes.get(bytes, saved);
        return with(Wide.read(bytes), saved, spread.read(bytes));
    }

    private Wide meanOf(int component) {
        return spread.hasMoment(1) ? Wide.of(centre[component]) : Wide.NAN;
    }

    private Wide[] joined(Wide[] mean, Wide[] covariance) {
        return Wides.vector(size + covariance.length, i -> i < size ? mean[i] : covariance[i - size]);
    }
}
