package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;

/** The upper limit of uniform readings. The shape gains their count, and the scale rises to the largest. */
final class ParetoUniform extends Pair {
    private final Wide shape;
    private final double scale;

    ParetoUniform(Wide shape, double scale) {
        this.shape = shape;
        this.scale = scale;
    }

    @Override
    public Statistics statistics(double... reading) {
        return new Maximum(1, Inputs.magnitude(reading));
    }

    @Override
    public Pair observe(Statistics statistics) {
        Maximum data = Maximum.from(statistics);
        return new ParetoUniform(shape.plus(data.count), Math.max(scale, data.largest));
    }

    @Override
    public Pair jeffreys() {
        return new ParetoUniform(Wide.ZERO, 0);
    }

    @Override
    public boolean isProper() {
        return shape.isPositive() && scale > 0;
    }

    @Override
    public double sampleSize() {
        return shape.value();
    }

    @Override
    public List<String> components() {
        return List.of("limit");
    }

    @Override
    String layout() {
        return "pareto-uniform";
    }

    @Override
    Pair faded(double factor) {
        return new ParetoUniform(shape.times(factor), scale);
    }

    @Override
    void describe(BiConsumer<String, Double> hyperparameter) {
        hyperparameter.accept("shape", shape.value());
        hyperparameter.accept("scale", scale);
    }

    @Override
    Optional<WeightedAverage> averageOf(int component, Statistics statistics) {
        Maximum.from(statistics);
        return Optional.empty();
    }

    @Override
    Wide[] means() {
        return new Wide[] {shape.value() > 1 ? shape.times(scale).over(shape.minus(1)) : Wide.NAN};
    }

    @Override
    Wide[][] covariances() {
        return new Wide[][] {{shape.value() > 2 ? means()[0].squared().over(shape.times(shape.minus(2))) : Wide.NAN}};
    }

    @Override
    DoubleUnaryOperator cdf(int component) {
        return x -> x <= scale ? 0 : -Math.expm1(logSurvival(x));
    }

    // shape / (shape + n) (scale / top)^shape top^-n
    @Override
    double logEvidence(Statistics statistics) {
        Maximum data = Maximum.from(statistics);
        double top = Math.max(scale, data.largest);
        return logSurvival(top) - Wide.of(data.count).over(shape).log1p() - data.count * Math.log(top);
    }

    @Override
    Wide[] draw(RandomGenerator random) {
        return new Wide[] {Draws.pareto(shape, random).times(scale)};
    }

    @Override
    double[] drawReading(RandomGenerator random, double size) {
        Inputs.single(size);
        return new double[] {draw(random)[0].times(random.nextDouble()).value()};
    }

    @Override
    void write(Bytes bytes) {
        shape.write(bytes);
        bytes.put(scale);
    }

    @Override
    Pair read(ByteBuffer bytes) {
        return new ParetoUniform(Wide.read(bytes), bytes.getDouble());
    }

    private double logSurvival(double x) {
        return -shape.value() * Wide.of(x - scale).over(scale).log1p();
    }
}
