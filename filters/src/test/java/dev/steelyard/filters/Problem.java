package dev.steelyard.filters;

import static java.lang.Double.NaN;

import dev.steelyard.models.DiscreteMotion;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensors;
import java.util.Random;
import java.util.stream.IntStream;

/** A linear model with dense random matrices. */
record Problem(Mat f, Mat q, Mat h, Mat r, Mat mean, Mat covariance) {
    static Problem random(int states, int components, Random random) {
        return new Problem(
                Mat.random(states, states, random).times(1.5 / Math.sqrt(states)),
                Mat.covariance(states, random),
                Mat.random(components, states, random),
                Mat.covariance(components, random),
                Mat.random(states, 1, random),
                Mat.covariance(states, random));
    }

    DiscreteMotion motion() {
        return Motions.linear(f.rows(), q.rows());
    }

    LinearSensor sensor() {
        return Sensors.linear(h.rows(), r.rows());
    }

    Prior prior() {
        return Prior.gaussian(mean.flat(), covariance.rows());
    }

    Textbook textbook() {
        return new Textbook(mean, covariance);
    }

    /** Arbitrary values, each missing with this probability. */
    double[] reading(Random random, double missing) {
        return IntStream.range(0, r.rows().length)
                .mapToDouble(i -> random.nextDouble() < missing ? NaN : 2 * random.nextGaussian())
                .toArray();
    }
}
