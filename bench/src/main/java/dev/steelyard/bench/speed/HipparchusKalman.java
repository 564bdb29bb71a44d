package dev.steelyard.bench.speed;

import org.hipparchus.filtering.kalman.Measurement;
import org.hipparchus.filtering.kalman.ProcessEstimate;
import org.hipparchus.filtering.kalman.linear.LinearEvolution;
import org.hipparchus.filtering.kalman.linear.LinearKalmanFilter;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.CholeskyDecomposer;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;

/** Hipparchus's linear filter with its Cholesky decomposer. The model's matrices are built once. */
final class HipparchusKalman implements Contender {
    private final LinearKalmanFilter<Sample> filter;
    private final RealMatrix r;
    private double time;

    HipparchusKalman(DenseProblem problem) {
        int n = problem.f.length;
        r = MatrixUtils.createRealMatrix(problem.r);
        LinearEvolution evolution = new LinearEvolution(
                MatrixUtils.createRealMatrix(problem.f),
                null,
                null,
                MatrixUtils.createRealMatrix(problem.q),
                MatrixUtils.createRealMatrix(problem.h));
        filter = new LinearKalmanFilter<>(
                new CholeskyDecomposer(1e-6, 1e-15),
                sample -> evolution,
                new ProcessEstimate(0, new ArrayRealVector(n), MatrixUtils.createRealIdentityMatrix(n)));
    }

    @Override
    public double step(double[] reading) {
        time++;
        return filter.estimationStep(new Sample(time, new ArrayRealVector(reading, false), r))
                .getState()
                .getEntry(0);
    }

    private record Sample(double getTime, RealVector getValue, RealMatrix getCovariance) implements Measurement {}
}
