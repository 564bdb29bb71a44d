package dev.steelyard.models;

import dev.steelyard.models.internal.Ud;
import java.util.random.RandomGenerator;

/** A motion that is a function plus Gaussian noise: x' = f(x) + N(0, Q(dt)). */
public interface GaussianMotion extends Motion {
    /** Writes f(state) into {@code next}, which is another array. */
    void mean(double[] state, Step step, double[] next);

    /** Q: the covariance that a step of dt seconds adds. It may be singular. */
    double[][] processNoise(double dt);

    @Override
    default void sample(double[] state, Step step, RandomGenerator random) {
        mean(state.clone(), step, state);
        Ud.addDraw(Ud.factor(processNoise(step.dt())), random, state);
    }
}
