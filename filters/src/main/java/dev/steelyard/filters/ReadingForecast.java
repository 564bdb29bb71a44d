package dev.steelyard.filters;

import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.numerics.Angles;
import dev.steelyard.models.numerics.Columns;
import dev.steelyard.models.numerics.Matrices;
import dev.steelyard.models.numerics.RandomStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The predictive distribution of a reading: from draws under a cloud of particles, and otherwise from its moments. */
final class ReadingForecast {
    // With so many, the share beyond an end of the 95% interval has an error of a tenth.
    private static final int FEWEST_DRAWS = 4000;

    private ReadingForecast() {}

    static List<Predictive> of(Filter filter, Belief belief, Reading reading) {
        Sensor sensor = reading.sensor();
        boolean isCloud = belief.effectiveSampleSize().isPresent() && !belief.estimate.isGaussian();
        if (!(sensor instanceof GaussianSensor gaussian)
                || (isCloud
                        && belief.isDetermined()
                        && gaussian.plane().isEmpty()
                        && gaussian.noise(reading).isPresent())) {
            return drawn(new ReadingSampler(filter, belief, reading), belief.stream, reading);
        }
        Expectation expected = filter.expect(belief, reading.withoutValues());
        double[] mean = expected.mean();
        double[][] covariance = expected.covariance();
        return IntStream.range(0, mean.length)
                .mapToObj(i ->
                        Predictive.studentT(mean[i], Math.sqrt(covariance[i][i]), belief.estimate.degreesOfFreedom()))
                .toList();
    }

    private static List<Predictive> drawn(ReadingSampler sampler, long stream, Reading reading) {
        Sensor sensor = reading.sensor();
        int repeats = 1 + (FEWEST_DRAWS - 1) / sampler.weights.length;
        int[] drawn = IntStream.range(0, repeats * sampler.weights.length)
                .map(k -> k / repeats)
                .filter(particle -> sampler.weights[particle] > 0)
                .toArray();
        double[][] values = new double[sensor.components().size()][drawn.length];
        RandomStream random = new RandomStream();
        random.restart(stream, Double.doubleToLongBits(reading.time()), 0);
        for (int k = 0; k < drawn.length; k++) {
            Columns.write(sampler.sample(drawn[k], random), values, k);
        }
        double[] weights = Arrays.stream(drawn)
                .mapToDouble(particle -> sampler.weights[particle] / repeats)
                .toArray();
        for (int angle : Angles.indices(sensor.components(), sensor.angles())) {
            unwrap(values[angle], weights);
        }
        return Arrays.stream(values)
                .map(each -> Predictive.ofDraws(each, weights))
                .toList();
    }

    /** Puts each angle on the turn that is centred on their circular mean. */
    private static void unwrap(double[] angles, double[] weights) {
        double centre = Math.atan2(
                Matrices.dot(weights, Arrays.stream(angles).map(Math::sin).toArray()),
                Matrices.dot(weights, Arrays.stream(angles).map(Math::cos).toArray()));
        Arrays.setAll(angles, k -> centre + Angles.wrap(angles[k] - centre));
    }
}
