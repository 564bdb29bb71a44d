package dev.steelyard.filters;

import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Robustness;
import dev.steelyard.filters.internal.Setup;
import dev.steelyard.filters.internal.noise.Learning;
import dev.steelyard.filters.internal.tuning.TuningEngine;
import java.util.List;

/**
 * A filter that learns each sensor's R and the scale of Q, sets outliers aside and follows sudden manoeuvres, all with
 * one set of defaults. The model's noise is only a first guess, and may be wrong by a factor of 100 or more.
 */
public final class SelfTuningMethod extends RobustMethod<SelfTuningMethod> {
    private final Learning learning;

    SelfTuningMethod(Robustness robustness, Learning learning) {
        super(robustness);
        this.learning = learning;
    }

    /** The share of the noise statistics that is kept at each reading; by default 0.98. */
    public SelfTuningMethod forgetting(double kept) {
        return new SelfTuningMethod(robustness, learning.withForgetting(kept));
    }

    /** How many surprising readings in a row must agree before the shadow track takes over; by default 4. */
    public SelfTuningMethod patience(int readings) {
        return with(robustness.withPatience(readings));
    }

    @Override
    String kind() {
        return "self-tuning";
    }

    @Override
    List<String> options() {
        return learning.options();
    }

    @Override
    SelfTuningMethod with(Robustness changed) {
        return new SelfTuningMethod(changed, learning);
    }

    @Override
    Engine engine(Setup setup) {
        return new TuningEngine(setup, learning);
    }
}
