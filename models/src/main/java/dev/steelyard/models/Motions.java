package dev.steelyard.models;

import dev.steelyard.models.internal.Checks;
import dev.steelyard.models.internal.Kinematic;
import dev.steelyard.models.internal.Matrices;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.random.RandomGenerator;

/** The catalogue of motions. Every matrix is copied, and a noise covariance may be singular or zero. */
public final class Motions {
    private static final List<String> AXES = List.of("x", "y", "z");

    private Motions() {}

    /** The function of a Gaussian motion. */
    @FunctionalInterface
    public interface Mean {
        /** Writes every entry of f(state) into {@code next}. */
        void apply(double[] state, Step step, double[] next);
    }

    /** The whole of a general motion. */
    @FunctionalInterface
    public interface Sampler {
        /** Replaces the state with a draw of the next one, using only the given random source. */
        void sample(double[] state, Step step, RandomGenerator random);
    }

    /** x' = F x + N(0, Q), once for each new time. */
    public static DiscreteMotion linear(double[][] f, double[][] q) {
        return new DiscreteMotion(Checks.numbered("x", f.length), Affine.of("F", f, q), 0);
    }

    /** dx = A x dt + noise of density Q. */
    public static ContinuousMotion continuous(double[][] a, double[][] q) {
        return new ContinuousMotion(Checks.numbered("x", a.length), Affine.of("A", a, q));
    }

    /** States that each gain the variance q dt, independently. */
    public static LinearMotion randomWalk(List<String> states, double q) {
        return randomWalk(states, Matrices.scalar(states.size(), q));
    }

    /** States that gain the covariance q dt. */
    public static LinearMotion randomWalk(List<String> states, double[][] q) {
        return new Kinematic(states, 0, q);
    }

    /** White acceleration of density q along x, y, z. The states are the positions, then x_rate and so on. */
    public static LinearMotion constantVelocity(int axes, double q) {
        return constantVelocity(axisNames(axes), q);
    }

    /** White acceleration of density q along the named axes. */
    public static LinearMotion constantVelocity(List<String> axes, double q) {
        return constantVelocity(axes, Matrices.scalar(axes.size(), q));
    }

    /** White acceleration whose density is a matrix over the axes. */
    public static LinearMotion constantVelocity(List<String> axes, double[][] q) {
        return new Kinematic(axes, 1, q);
    }

    /** White jerk of density q along x, y, z. The states are the positions, then each _rate, then each _accel. */
    public static LinearMotion constantAcceleration(int axes, double q) {
        return constantAcceleration(axisNames(axes), q);
    }

    /** White jerk of density q along the named axes. */
    public static LinearMotion constantAcceleration(List<String> axes, double q) {
        return constantAcceleration(axes, Matrices.scalar(axes.size(), q));
    }

    /** White jerk whose density is a matrix over the axes. */
    public static LinearMotion constantAcceleration(List<String> axes, double[][] q) {
        return new Kinematic(axes, 2, q);
    }

    /** x' = f(x) + N(0, Q), once for each new time. */
    public static GaussianMotion gaussian(List<String> states, Mean f, double[][] q) {
        double[][] noise = Checks.covariance("Q", q, states.size());
        return gaussian(states, f, dt -> Matrices.copy(noise));
    }

    /** x' = f(x) + N(0, Q(dt)). */
    public static GaussianMotion gaussian(List<String> states, Mean f, DoubleFunction<double[][]> q) {
        return new OwnGaussian(Checks.names("states", states), f, q);
    }

    /** Any motion that can be sampled. */
    public static Motion general(List<String> states, Sampler sampler) {
        return new OwnGeneral(Checks.names("states", states), sampler);
    }

    private static List<String> axisNames(int count) {
        return Checks.stateCount(count) <= AXES.size() ? AXES.subList(0, count) : Checks.numbered("x", count);
    }

    private record OwnGaussian(List<String> states, Mean f, DoubleFunction<double[][]> q) implements GaussianMotion {
        @Override
        public void mean(double[] state, Step step, double[] next) {
            f.apply(state, step, next);
        }

        @Override
        public double[][] processNoise(double dt) {
            return q.apply(dt);
        }
    }

    private record OwnGeneral(List<String> states, Sampler sampler) implements Motion {
        @Override
        public void sample(double[] state, Step step, RandomGenerator random) {
            sampler.sample(state, step, random);
        }
    }
}
