package dev.steelyard.filters.internal.kalman;

import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.models.internal.Transition;
import dev.steelyard.models.internal.Ud;

/** m' = F m + B u + offset and P' = F P F' + Q. */
final class Predictor {
    // A blow lasts this share of its step.
    private static final double INSTANT = 1e-6;

    private final Kernel kernel;
    private final Transition transition;
    private final Transition instant;
    private final boolean continuous;
    private final double[] scaledNoise;
    private final double[] noNoise;

    Predictor(Model model, Kernel kernel) {
        int size = model.states().size();
        this.kernel = kernel;
        transition = new Transition((LinearMotion) model.motion(), size);
        instant = new Transition((LinearMotion) model.motion(), size);
        continuous = model.motion().isContinuous();
        scaledNoise = new double[Ud.length(size)];
        noNoise = new double[Ud.length(size)];
    }

    void predict(Gaussian from, Interval step, double noiseScale, Gaussian to) {
        transition.over(step.dt());
        kernel.multiply(transition.f, from.mean, to.mean);
        if (transition.isDriven()) {
            for (int i = 0; i < to.mean.length; i++) {
                to.mean[i] += transition.drive(i, step);
            }
        }
        kernel.predict(transition.f, scaled(transition.noise, noiseScale), from.ud, to.ud);
        to.unknown = from.unknown == null ? null : from.unknown.movedBy(transition.f);
    }

    /** F Q(an instant) F' in continuous time. A discrete step has no inside, so there it is Q. */
    void kick(Gaussian near, Interval step, Gaussian kick) {
        transition.over(step.dt());
        if (continuous) {
            kernel.predict(transition.f, noNoise, instant.over(INSTANT * step.dt()).noise, kick.ud);
        } else {
            System.arraycopy(transition.noise, 0, kick.ud, 0, kick.ud.length);
        }
    }

    private double[] scaled(double[] noise, double scale) {
        if (scale == 1) {
            return noise;
        }
        kernel.scaleFactors(scale, noise, scaledNoise);
        return scaledNoise;
    }
}
