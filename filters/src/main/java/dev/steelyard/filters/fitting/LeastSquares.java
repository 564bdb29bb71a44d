package dev.steelyard.filters.fitting;

import dev.steelyard.models.internal.Matrices;
import java.util.Arrays;

/** A regression that takes one row at a time, by Givens rotations. A coefficient that the rows leave open is zero. */
final class LeastSquares {
    private static final double ROUNDING = 1e-10;

    private final int size;
    private final double[][] triangle;
    private final double[] columnSquares;
    private double residualSquares;

    LeastSquares(int size) {
        this.size = size;
        triangle = new double[size][size + 1];
        columnSquares = new double[size];
    }

    void clear() {
        Matrices.clear(triangle, size, size + 1);
        Arrays.fill(columnSquares, 0);
        residualSquares = 0;
    }

    /** Adds the regressors and then the response, whose noise has variance 1. The row is overwritten. */
    void add(double[] row) {
        for (int j = 0; j < size; j++) {
            columnSquares[j] += row[j] * row[j];
        }
        for (int j = 0; j < size; j++) {
            double[] pivot = triangle[j];
            if (row[j] == 0 || (pivot[j] == 0 && row[j] * row[j] <= ROUNDING * ROUNDING * columnSquares[j])) {
                continue;
            }
            double length = Math.sqrt(pivot[j] * pivot[j] + row[j] * row[j]);
            double cos = pivot[j] / length;
            double sin = row[j] / length;
            for (int k = j; k <= size; k++) {
                double upper = cos * pivot[k] + sin * row[k];
                row[k] = cos * row[k] - sin * pivot[k];
                pivot[k] = upper;
            }
        }
        residualSquares += row[size] * row[size];
    }

    double[] coefficients() {
        double[] solution = new double[size];
        for (int j = size - 1; j >= 0; j--) {
            double[] row = triangle[j];
            solution[j] = row[j] == 0 ? 0 : (row[size] - Matrices.dot(solution, row)) / row[j];
        }
        return solution;
    }

    /** ln of the integral of exp(-squares / 2) over the coefficients that are determined, less a constant. */
    double logIntegral() {
        double sum = -residualSquares / 2;
        for (int j = 0; j < size; j++) {
            sum -= triangle[j][j] > 0 ? Math.log(triangle[j][j]) : 0;
        }
        return sum;
    }
}
