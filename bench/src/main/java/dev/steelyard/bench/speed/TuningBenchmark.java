package dev.steelyard.bench.speed;

import dev.steelyard.filters.Filters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What a self-tuning step costs in plain Kalman steps, on the dense problem with 4 states and 2 components. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls setUp
public class TuningBenchmark {
    /** Which filter; steelyard is the plain Kalman one. */
    @Param({"steelyard", "self-tuning"})
    public String library;

    private double[][] readings;
    private Contender contender;
    private int next;

    @Setup
    public void setUp() {
        DenseProblem problem = new DenseProblem(4, 2);
        readings = problem.readings;
        contender = new SteelyardContender(
                library.equals("steelyard") ? Filters.kalman() : Filters.selfTuning(), problem.model);
    }

    @Benchmark
    public double step() {
        return contender.step(readings[next++ & (DenseProblem.READINGS - 1)]);
    }
}
