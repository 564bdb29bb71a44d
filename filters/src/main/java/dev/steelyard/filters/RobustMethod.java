package dev.steelyard.filters;

import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Robustness;
import dev.steelyard.filters.internal.Setup;
import dev.steelyard.filters.internal.gibbs.RateBank;
import dev.steelyard.models.Model;
import dev.steelyard.models.Sensor;
import org.jspecify.annotations.Nullable;

/**
 * The options that all methods share. Those that guard against wrong readings apply to sensors with Gaussian noise,
 * and one sensor's own setting overrides the general one.
 *
 * @param <M> the method's own type, so that options can be set in any order
 */
public abstract class RobustMethod<M extends RobustMethod<M>> implements Method {
    final Robustness robustness;

    RobustMethod(Robustness robustness) {
        this.robustness = robustness;
    }

    /** Leaves out a reading whose NIS is larger. The gate is hard: a track that really jumps can be locked out. */
    public final M gate(double nis) {
        return gateOf(null, nis);
    }

    /** The gate of one sensor. */
    public final M gate(Sensor sensor, double nis) {
        return gateOf(sensor, nis);
    }

    /** How the moments of the model's nonlinear parts are found, wherever the method needs them; by default unscented. */
    public final M approximation(Approximation approximation) {
        return with(robustness.with(approximation.expansion));
    }

    @Override
    public final Filter bind(Model model) {
        Setup setup = robustness.on(model);
        return new Filter(setup, RateBank.around(engine(setup), setup));
    }

    abstract M with(Robustness changed);

    abstract Engine engine(Setup setup);

    private M gateOf(@Nullable Sensor sensor, double nis) {
        if (!(nis > 0)) {
            throw new IllegalArgumentException("the gate must be a positive number, not " + nis);
        }
        return with(robustness.with(sensor, trust -> trust.withGate(nis)));
    }
}
