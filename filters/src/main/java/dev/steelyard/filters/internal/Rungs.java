package dev.steelyard.filters.internal;

import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Prior;

/** Whether a method can run a model. */
public final class Rungs {
    private Rungs() {}

    /** Refuses a model that is not linear, and names the methods that can run it. */
    public static void requireLinear(String method, Model model) {
        if (!model.isLinear()) {
            throw new IllegalArgumentException("the " + method + " filter needs a linear model, but "
                    + firstNonlinearPart(model) + " is not linear with Gaussian noise: use the particle filter");
        }
    }

    /** Refuses a diffuse prior for a model that is not linear. */
    public static void requireStart(Model model, Prior prior) {
        if (prior.isDiffuse() && !model.isLinear()) {
            throw new IllegalArgumentException("the model needs a prior: only a linear one can start without, and "
                    + firstNonlinearPart(model) + " is not linear with Gaussian noise");
        }
    }

    private static String firstNonlinearPart(Model model) {
        return model.sensors().stream()
                .filter(sensor -> !(sensor instanceof LinearSensor))
                .map(sensor -> "sensor " + sensor.name())
                .findFirst()
                .orElse("the motion");
    }
}
