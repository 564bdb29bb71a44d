package dev.steelyard.bench.speed;

import dev.steelyard.filters.Filters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One step of 100,000 particles on the volatility model, on one thread, with the mean taken. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls setUp
public class ParticleBenchmark {
    private static final int PARTICLES = 100_000;

    /** The resampling threshold: at 1 every step resamples, and 0.5 is the default. */
    @Param({"1", "0.5"})
    public double resampleBelow;

    /** Which library. */
    @Param({"steelyard", "objects"})
    public String library;

    private double[][] readings;
    private Contender contender;
    private int next;

    @Setup
    public void setUp() {
        VolatilityProblem problem = new VolatilityProblem();
        readings = problem.readings;
        contender = library.equals("objects")
                ? new ObjectParticles(PARTICLES, resampleBelow)
                : new SteelyardContender(Filters.particle(PARTICLES).resampleBelow(resampleBelow), problem.model);
    }

    @Benchmark
    public double step() {
        return contender.step(readings[next++ & (VolatilityProblem.READINGS - 1)]);
    }
}
