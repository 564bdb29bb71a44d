package dev.steelyard.filters;

import dev.steelyard.filters.internal.WeightedSample;
import dev.steelyard.models.Reading;
import dev.steelyard.models.numerics.Angles;
import dev.steelyard.models.numerics.RandomStream;
import java.util.Arrays;

/** Draws what a sensor might read, from each particle of a belief that is moved on to the reading's time. */
final class ReadingSampler {
    final double[] weights;

    private final double[][] states;
    private final int[] biases;
    private final int[] angles;
    private final Reading draw;

    /** The belief does not change. */
    ReadingSampler(Filter filter, Belief belief, Reading reading) {
        biases = filter.model().biasIndices(reading.sensor());
        angles = Angles.indices(reading.sensor().components(), reading.sensor().angles());
        draw = reading.copy();
        Belief ahead = belief.copy();
        filter.observe(ahead, reading.withoutValues());
        WeightedSample cloud = ahead.estimate.sample();
        if (cloud == null) {
            throw new IllegalArgumentException("the belief has no particles: take the scores of its update");
        }
        weights = cloud.weights();
        states = cloud.states();
    }

    /** With the particle's biases. */
    double[] sample(int particle, RandomStream random) {
        double[] state = states[particle];
        draw.sensor().sample(state, random, draw);
        double[] values = new double[biases.length];
        Arrays.setAll(values, i -> draw.value(i) + (biases[i] < 0 ? 0 : state[biases[i]]));
        return wrapped(values);
    }

    /** Those of a real reading, on the same turn as the draws. */
    double[] valuesOf(Reading reading) {
        double[] values = new double[biases.length];
        Arrays.setAll(values, reading::value);
        return wrapped(values);
    }

    private double[] wrapped(double[] values) {
        for (int angle : angles) {
            values[angle] = Angles.wrap(values[angle]);
        }
        return values;
    }
}
