package dev.steelyard.filters.internal;

import dev.steelyard.filters.LearningRate;
import dev.steelyard.filters.internal.gibbs.Radial;
import dev.steelyard.filters.internal.gibbs.Shape;
import org.jspecify.annotations.Nullable;

/**
 * How a method weighs one sensor's readings.
 *
 * @param gate a reading with a larger NIS is not used
 * @param rule how eta is chosen online, if it is
 * @param priorDof the degrees of freedom of the prediction's tails; infinite for a Gaussian
 * @param patience how many readings must agree before the shadow track takes over
 */
public record Trust(
        double gate, Shape loss, double eta, @Nullable LearningRate rule, double priorDof, int patience) {
    /** Ordinary Bayes. */
    static final Trust FULL =
            new Trust(Double.POSITIVE_INFINITY, new Radial.Quadratic(), 1, null, Double.POSITIVE_INFINITY, 4);

    public Trust withGate(double nis) {
        return new Trust(nis, loss, eta, rule, priorDof, patience);
    }

    public Trust withLoss(Shape shape) {
        return new Trust(gate, shape, eta, rule, priorDof, patience);
    }

    public Trust withEta(double fixed, @Nullable LearningRate online) {
        return new Trust(gate, loss, fixed, online, priorDof, patience);
    }

    public Trust withPriorDof(double dof) {
        return new Trust(gate, loss, eta, rule, dof, patience);
    }

    Trust withPatience(int readings) {
        return new Trust(gate, loss, eta, rule, priorDof, readings);
    }

    public boolean hasGaussianLoss() {
        return loss instanceof Radial.Quadratic;
    }

    public boolean hasHeavyPrior() {
        return Double.isFinite(priorDof);
    }

    /** Whether exp(-eta * loss) is a known density, so that a log-likelihood can be given. */
    public boolean hasDensity() {
        return hasGaussianLoss() || (loss.isDensity() && eta == 1 && rule == null);
    }
}
