package dev.steelyard.filters.conjugate;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;

/** The spread about a known mean, as a precision. */
final class Wishart extends KnownMeanPair {
    Wishart(double[] centre, Spread spread) {
        super(centre, spread);
    }

    @Override
    public List<String> components() {
        return spread.names("precision");
    }

    @Override
    Pair with(Spread newSpread) {
        return new Wishart(centre, newSpread);
    }

    @Override
    String layout() {
        return "wishart of size " + centre.length;
    }

    @Override
    void describe(BiConsumer<String, Double> hyperparameter) {
        Wide[][] scale = scale();
        spread.describe((i, j) -> scale[i][j], hyperparameter);
    }

    // Beyond one dimension the weights are matrices, so no entry is an average of its own two estimates.
    @Override
    Optional<WeightedAverage> averageOf(int component, Statistics statistics) {
        Moments data = Moments.from(statistics, centre.length);
        if (centre.length > 1) {
            return Optional.empty();
        }
        Wide squares = data.about(centre).at(0, 0);
        return WeightedAverage.of(means()[0], spread.scatter().at(0, 0), data.count.over(squares), squares);
    }

    @Override
    Wide[] means() {
        Wide[] scale = Wides.triangle(scale());
        return Wides.vector(scale.length, i -> scale[i].times(spread.dof()));
    }

    // Cov(Pij, Pkl) = dof (Vik Vjl + Vil Vjk)
    @Override
    Wide[][] covariances() {
        return Spread.products(scale(), Wide.ZERO, spread.dof());
    }

    @Override
    DoubleUnaryOperator cdf(int component) {
        return spread.precisionCdf(component);
    }

    @Override
    Wide[] draw(RandomGenerator random) {
        return Wides.triangle(Wides.square(Wides.transposed(Wides.inverse(spread.drawRoot(random)))));
    }

    private Wide[][] scale() {
        return spread.scatter().hasFullRank()
                ? Wides.square(spread.inverseRoot())
                : Wides.matrix(centre.length, (i, j) -> Wide.NAN);
    }
}
