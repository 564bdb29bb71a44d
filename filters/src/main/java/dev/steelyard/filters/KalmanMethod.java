package dev.steelyard.filters;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Robustness;
import dev.steelyard.filters.internal.kalman.KalmanEngine;
import dev.steelyard.models.Model;
import java.util.List;

/** The Kalman filter, in UD form: the exact posterior of a linear model with Gaussian noise. */
public final class KalmanMethod extends GibbsMethod<KalmanMethod> {
    KalmanMethod(Robustness robustness) {
        super(robustness);
    }

    @Override
    KalmanMethod with(Robustness changed) {
        return new KalmanMethod(changed);
    }

    @Override
    Engine engine(Model model, List<Channel> channels) {
        return new KalmanEngine(model, channels);
    }
}
