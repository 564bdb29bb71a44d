package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Vectors and square matrices of wide numbers. */
final class Wides {
    /** An entry of a matrix. */
    interface Entry<T> {
        T at(int row, int column);
    }

    private Wides() {}

    static Wide[] vector(int size, IntFunction<Wide> entry) {
        Wide[] vector = new Wide[size];
        Arrays.setAll(vector, entry);
        return vector;
    }

    static Wide[][] matrix(int size, Entry<Wide> entry) {
        Wide[][] matrix = new Wide[size][];
        Arrays.setAll(matrix, i -> vector(size, j -> entry.at(i, j)));
        return matrix;
    }

    /** A matrix whose lower triangle mirrors its upper, bit for bit. */
    static Wide[][] symmetric(int size, Entry<Wide> entry) {
        return matrix(size, (i, j) -> entry.at(Math.min(i, j), Math.max(i, j)));
    }

    static double[] values(Wide[] vector) {
        return Arrays.stream(vector).mapToDouble(Wide::value).toArray();
    }

    static Wide sum(int size, IntFunction<Wide> term) {
        Wide sum = Wide.ZERO;
        for (int i = 0; i < size; i++) {
            sum = sum.plus(term.apply(i));
        }
        return sum;
    }

    static Wide dot(Wide[] left, Wide[] right) {
        return sum(left.length, i -> left[i].times(right[i]));
    }

    static Wide[][] transposed(Wide[][] matrix) {
        return matrix(matrix.length, (i, j) -> matrix[j][i]);
    }

    static Wide[][] product(Wide[][] left, Wide[][] right) {
        return matrix(left.length, (i, j) -> sum(left.length, k -> left[i][k].times(right[k][j])));
    }

    /** root root'. */
    static Wide[][] square(Wide[][] root) {
        return matrix(root.length, (i, j) -> dot(root[i], root[j]));
    }

    /** The inverse of a lower triangular matrix, by forward substitution. */
    static Wide[][] inverse(Wide[][] lower) {
        Wide[][] inverse = new Wide[lower.length][];
        Arrays.setAll(
                inverse,
                i -> vector(
                        lower.length,
                        j -> Wide.of(i == j ? 1 : 0)
                                .minus(sum(i, k -> lower[i][k].times(inverse[k][j])))
                                .over(lower[i][i])));
        return inverse;
    }

    /** The upper triangle, row by row: the order of a symmetric matrix's components. */
    static <T> List<T> triangle(int size, Entry<T> entry) {
        List<T> entries = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            for (int j = i; j < size; j++) {
                entries.add(entry.at(i, j));
            }
        }
        return List.copyOf(entries);
    }

    static Wide[] triangle(Wide[][] matrix) {
        return triangle(matrix.length, (i, j) -> matrix[i][j]).toArray(Wide[]::new);
    }

    static void write(Wide[] vector, Bytes bytes) {
        for (Wide entry : vector) {
            entry.write(bytes);
        }
    }
}
