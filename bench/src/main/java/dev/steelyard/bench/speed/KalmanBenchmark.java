package dev.steelyard.bench.speed;

import dev.steelyard.filters.Filters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One predict and update, on dense matrices. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls setUp
public class KalmanBenchmark {
    /** States x components. */
    @Param("4x2")
    public String size;

    /** Which library; self-tuning is Steelyard's, to show what that filter costs in plain steps. */
    @Param({"hipparchus", "ejml", "steelyard", "self-tuning"})
    public String library;

    private double[][] readings;
    private Contender contender;
    private int next;

    static Contender contender(String library, DenseProblem problem) {
        return switch (library) {
            case "steelyard" -> new SteelyardContender(Filters.kalman(), problem.model);
            case "self-tuning" -> new SteelyardContender(Filters.selfTuning(), problem.model);
            case "hipparchus" -> new HipparchusKalman(problem);
            case "ejml" -> new EjmlKalman(problem);
            default -> throw new IllegalArgumentException("no library is named " + library);
        };
    }

    @Setup
    public void setUp() {
        String[] sizes = size.split("x", 2);
        DenseProblem problem = new DenseProblem(Integer.parseInt(sizes[0]), Integer.parseInt(sizes[1]));
        readings = problem.readings;
        contender = contender(library, problem);
    }

    @Benchmark
    public double step() {
        return contender.step(readings[next++ & (DenseProblem.READINGS - 1)]);
    }
}
