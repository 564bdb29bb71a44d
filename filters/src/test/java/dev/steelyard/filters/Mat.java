package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.RandomMatrices_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;
import org.ejml.dense.row.linsol.svd.SolvePseudoInverseSvd_DDRM;

/** An immutable EJML matrix, so that the tests' equations read as a textbook's do. */
record Mat(DMatrixRMaj data) {
    static Mat of(double[][] rows) {
        return new Mat(new DMatrixRMaj(rows));
    }

    static Mat column(double... values) {
        return new Mat(new DMatrixRMaj(values));
    }

    static Mat diagonal(double... values) {
        return new Mat(CommonOps_DDRM.diag(values));
    }

    static Mat identity(int size) {
        return new Mat(CommonOps_DDRM.identity(size));
    }

    static Mat random(int rows, int columns, Random random) {
        return new Mat(RandomMatrices_DDRM.rectangle(rows, columns, -1, 1, random));
    }

    static Mat covariance(int size, Random random) {
        Mat root = random(size, size, random);
        return root.times(root.t()).plus(identity(size).times(0.2));
    }

    /** The rows of the identity at which the values are not NaN. */
    static Mat selecting(double[] values) {
        double[][] units = identity(values.length).rows();
        return of(IntStream.range(0, values.length)
                .filter(i -> !Double.isNaN(values[i]))
                .mapToObj(i -> units[i])
                .toArray(double[][]::new));
    }

    Mat times(Mat other) {
        return new Mat(CommonOps_DDRM.mult(data, other.data, null));
    }

    Mat times(double factor) {
        DMatrixRMaj scaled = data.copy();
        CommonOps_DDRM.scale(factor, scaled);
        return new Mat(scaled);
    }

    Mat plus(Mat other) {
        return new Mat(CommonOps_DDRM.add(data, other.data, null));
    }

    Mat minus(Mat other) {
        return plus(other.times(-1));
    }

    Mat kron(Mat other) {
        return new Mat(CommonOps_DDRM.kron(data, other.data, null));
    }

    Mat t() {
        return new Mat(CommonOps_DDRM.transpose(data, null));
    }

    /** A M A', for this A. */
    Mat around(Mat middle) {
        return times(middle).times(t());
    }

    Mat solve(Mat right) {
        DMatrixRMaj solution = right.data.createLike();
        assertThat(CommonOps_DDRM.solve(data.copy(), right.data.copy(), solution))
                .isTrue();
        return new Mat(solution);
    }

    Mat cholesky() {
        DMatrixRMaj lower = data.copy();
        assertThat(new CholeskyDecompositionInner_DDRM(true).decompose(lower)).isTrue();
        return new Mat(lower);
    }

    Mat pseudoInverse() {
        SolvePseudoInverseSvd_DDRM solver = new SolvePseudoInverseSvd_DDRM();
        solver.setThreshold(1e-13);
        assertThat(solver.setA(data.copy())).isTrue();
        DMatrixRMaj inverse = new DMatrixRMaj(data.numCols, data.numRows);
        solver.invert(inverse);
        return new Mat(inverse);
    }

    Mat inverse() {
        return solve(identity(data.numRows));
    }

    /** v' M^-1 v, for this M. */
    double distance(Mat vector) {
        return vector.t().times(solve(vector)).get(0, 0);
    }

    double logDeterminant() {
        return Math.log(CommonOps_DDRM.det(data));
    }

    double trace() {
        return CommonOps_DDRM.trace(data);
    }

    double get(int row, int column) {
        return data.get(row, column);
    }

    double[] flat() {
        return Arrays.copyOf(data.data, data.getNumElements());
    }

    double[][] rows() {
        return data.get2DData();
    }
}
