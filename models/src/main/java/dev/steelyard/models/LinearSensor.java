package dev.steelyard.models;

import dev.steelyard.models.internal.Matrices;

/** A linear sensor: y = H x + offset + N(0, R). It runs under every filter. Made by {@link Sensors}. */
public final class LinearSensor extends GaussianSensor {
    private final double[][] h;

    LinearSensor(double[][] h, SensorSettings settings) {
        super((state, reading, expected) -> Matrices.multiply(h, state, expected), settings);
        this.h = h;
    }

    /** H: a row for each component and a column for each of the motion's states. */
    public double[][] matrix() {
        return Matrices.copy(h);
    }

    @Override
    public LinearSensor named(String name, String... components) {
        return new LinearSensor(h, settings().named(name, components));
    }

    @Override
    public LinearSensor withNoise(double[][] r) {
        return new LinearSensor(h, settings().withNoise(r));
    }

    @Override
    public LinearSensor withNoisePerReading() {
        return new LinearSensor(h, settings().withNoise(null));
    }

    @Override
    public LinearSensor withOffset(double... offset) {
        return new LinearSensor(h, settings().withOffset(offset));
    }

    @Override
    public LinearSensor withBias(double... sd) {
        return new LinearSensor(h, settings().withBias(sd));
    }
}
