package dev.steelyard.bench.speed;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;

/** Any Steelyard method, through the public {@code Reading} path, with all its validation. */
final class SteelyardContender implements Contender {
    private final Filter filter;
    private final Belief belief;
    private final Reading reading;
    private double time;

    SteelyardContender(Method method, Model model) {
        filter = method.bind(model);
        belief = filter.start();
        reading = Reading.of(model.sensors().get(0));
        // The peers predict before their first reading.
        filter.predict(belief, time);
    }

    @Override
    public double step(double[] values) {
        time++;
        filter.observe(belief, reading.at(time).values(values));
        return belief.mean(0);
    }
}
