package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.models.internal.Checks;
import dev.steelyard.models.internal.Ldl;
import dev.steelyard.models.internal.Matrices;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A sum of weighted outer products, kept as L D L' with L unit lower triangular. The factors keep a unit spread beside
 * an offset of 1e9, which the matrix itself would round away, and a zero in D marks a direction not yet seen.
 */
final class Scatter {
    private static final double ROUNDING = 4 * Math.ulp(1.0);

    private final Wide[] diagonal;
    private final Wide[][] columns; // of L

    private Scatter(Wide[] diagonal, Wide[][] columns) {
        this.diagonal = diagonal;
        this.columns = columns;
    }

    static Scatter diagonal(Wide[] diagonal) {
        return new Scatter(diagonal, Wides.matrix(diagonal.length, (i, j) -> i == j ? Wide.ONE : Wide.ZERO));
    }

    static Scatter zero(int size) {
        return diagonal(Wides.vector(size, i -> Wide.ZERO));
    }

    /** A user's positive semi-definite matrix. */
    static Scatter of(String what, double[][] matrix, int size) {
        Ldl factors = new Ldl(size);
        factors.factor(Matrices.flat(Checks.covariance(what, matrix, size)), factors.everything());
        return zero(size)
                .plusAll(
                        Wides.vector(size, k -> Wide.of(factors.variance[k])),
                        Wides.matrix(size, (k, i) -> Wide.of(factors.lower[i][k])),
                        (k, i) -> Wide.ZERO);
    }

    static Scatter read(ByteBuffer bytes, int size) {
        return new Scatter(
                Wides.vector(size, k -> Wide.read(bytes)),
                Wides.matrix(size, (k, i) -> i > k ? Wide.read(bytes) : Wide.of(i == k ? 1 : 0)));
    }

    void write(Bytes bytes) {
        Wides.write(diagonal, bytes);
        for (int k = 0; k < size(); k++) {
            Wides.write(Arrays.copyOfRange(columns[k], k + 1, size()), bytes);
        }
    }

    int size() {
        return diagonal.length;
    }

    boolean hasFullRank() {
        return Arrays.stream(diagonal).allMatch(Wide::isPositive);
    }

    Wide at(int i, int j) {
        return Wides.sum(size(), k -> columns[k][i].times(columns[k][j]).times(diagonal[k]));
    }

    Wide determinant() {
        return Arrays.stream(diagonal).reduce(Wide.ONE, Wide::times);
    }

    /** The lower triangular R for which this is R R'. */
    Wide[][] root() {
        return Wides.matrix(size(), (i, k) -> columns[k][i].times(diagonal[k].sqrt()));
    }

    Scatter inverse() {
        return zero(size()).plusAll(Wides.vector(size(), k -> Wide.ONE), Wides.inverse(root()), (k, i) -> Wide.ZERO);
    }

    Scatter times(Wide factor) {
        return new Scatter(Wides.vector(size(), k -> diagonal[k].times(factor)), columns);
    }

    /** This plus the scatter of some readings. If that is singular, its slopes are only as good as their digits. */
    Scatter plus(Moments readings) {
        Scatter other = readings.scatter;
        Wide count = other.hasFullRank() ? Wide.ZERO : readings.count;
        return plusAll(
                other.diagonal,
                other.columns,
                (k, i) -> count.over(other.diagonal[k]).sqrt().times(Math.abs(readings.mean[i])));
    }

    /** This plus weight (point - centre)(point - centre)'. */
    Scatter plusGap(Wide weight, double[] point, double[] centre) {
        return plusOuter(
                weight,
                Wides.vector(size(), i -> Wide.of(point[i]).minus(centre[i])),
                Wides.vector(size(), i -> Wide.of(Math.max(Math.abs(point[i]), Math.abs(centre[i])))));
    }

    private Scatter plusAll(Wide[] weights, Wide[][] vectors, Wides.Entry<Wide> offset) {
        Wide[][] magnitudes = Wides.matrix(size(), (k, i) -> vectors[k][i].abs().plus(offset.at(k, i)));
        Scatter sum = this;
        for (int k = 0; k < size(); k++) {
            sum = sum.plusOuter(weights[k], vectors[k].clone(), magnitudes[k]);
        }
        return sum;
    }

    // Givens rotations without square roots. Overwrites x, and magnitude: the size of the terms that x was made from.
    private Scatter plusOuter(Wide weight, Wide[] x, Wide[] magnitude) {
        Wide[] pivots = diagonal.clone();
        Wide[][] lower = columns.clone();
        Wide left = weight;
        for (int k = 0; k < size() && left.isPositive(); k++) {
            Wide added = left.times(x[k].squared());
            // Rounding error must not pass for spread in a new direction.
            if (diagonal[k].isZero()
                    && !added.exceeds(
                            weight.times(magnitude[k].squared()).plus(at(k, k)).times(ROUNDING * ROUNDING))) {
                continue;
            }
            pivots[k] = diagonal[k].plus(added);
            Wide kept = diagonal[k].over(pivots[k]);
            Wide gain = left.times(x[k]).over(pivots[k]);
            lower[k] = columns[k].clone();
            for (int i = k + 1; i < size(); i++) {
                Wide slope = columns[k][i];
                lower[k][i] = kept.times(slope).plus(gain.times(x[i]));
                x[i] = x[i].minus(slope.times(x[k]));
                magnitude[i] = magnitude[i].plus(slope.abs().times(magnitude[k]));
            }
            left = left.times(kept);
        }
        return new Scatter(pivots, lower);
    }
}
