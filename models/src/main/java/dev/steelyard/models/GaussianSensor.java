package dev.steelyard.models;

import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Measurement;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** A sensor that is a function plus Gaussian noise: y = h(x) + offset + N(0, R). Made by {@link Sensors}. */
public sealed class GaussianSensor implements Sensor permits LinearSensor {
    private final Sensors.Mean mean;
    private final SensorSettings settings;

    GaussianSensor(Sensors.Mean mean, SensorSettings settings) {
        this.mean = mean;
        this.settings = settings;
    }

    SensorSettings settings() {
        return settings;
    }

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public List<String> components() {
        return settings.components();
    }

    /** R, unless each reading must bring its own. */
    public Optional<double[][]> noise() {
        return Optional.ofNullable(settings.noise()).map(Matrices::copy);
    }

    /** The known constant that is added to h(x). */
    public double[] offset() {
        return settings.offset().clone();
    }

    /** The prior standard deviation of each component's unknown bias; zero where it has none. */
    public double[] biasSd() {
        return settings.biasSd().clone();
    }

    /** The plane onto which readings of latitude and longitude are projected, if they are such. */
    public Optional<TangentPlane> plane() {
        return Optional.ofNullable(settings.plane());
    }

    /** Writes h(state) into {@code expected}. */
    public void mean(double[] state, Reading reading, double[] expected) {
        mean.apply(state, reading, expected);
    }

    @Override
    public double logLikelihood(double[] state, Reading reading) {
        Measurement measurement = new Measurement(this);
        measurement.load(reading);
        double[] expected = new double[components().size()];
        mean(state, reading, expected);
        return measurement.logDensity(expected);
    }

    @Override
    public void sample(double[] state, RandomGenerator random, Reading reading) {
        double[] expected = new double[components().size()];
        mean(state, reading, expected);
        new Measurement(this).draw(expected, random, reading);
    }

    @Override
    public GaussianSensor named(String name, String... components) {
        return new GaussianSensor(mean, settings.named(name, components));
    }

    /** The same sensor with the noise covariance R. */
    public GaussianSensor withNoise(double[][] r) {
        return new GaussianSensor(mean, settings.withNoise(r));
    }

    /** The same sensor with no noise of its own, so that a reading without any is refused. */
    public GaussianSensor withNoisePerReading() {
        return new GaussianSensor(mean, settings.withNoise(null));
    }

    /** The same sensor with a known constant added: one number for all components, or one for each. */
    public GaussianSensor withOffset(double... offset) {
        return new GaussianSensor(mean, settings.withOffset(offset));
    }

    /**
     * The same sensor with an unknown constant added to each component. The model gains the state COMPONENT_bias, with
     * prior N(0, sd^2), for each positive sd. Give one sd for all components, or one for each.
     */
    public GaussianSensor withBias(double... sd) {
        return new GaussianSensor(mean, settings.withBias(sd));
    }
}
