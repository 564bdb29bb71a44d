package dev.steelyard.models;

import dev.steelyard.models.numerics.Matrices;
import dev.steelyard.models.numerics.MissingInputException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;

/**
 * One reading of one sensor, to be filled and passed to a filter again and again: reusing it allocates nothing. It
 * keeps whatever was last set. A filter never changes it or holds on to it.
 */
public final class Reading {
    private final Sensor sensor;
    private final double[] values;
    private final double[] noise;
    private double[] control = new double[0];
    private double[] place = new double[0];
    private double seconds = Double.NaN;
    private double nanos;
    private boolean hasNoise;

    private Reading(Sensor sensor) {
        this.sensor = sensor;
        values = Matrices.filled(sensor.components().size(), Double.NaN);
        noise = new double[values.length * values.length];
    }

    /** A reading with no time yet, and every component missing. */
    public static Reading of(Sensor sensor) {
        return new Reading(sensor);
    }

    /** An independent reading with all that this one has, to be kept while this one is reused. */
    public Reading copy() {
        return copyFor(sensor);
    }

    /** The same reading as another sensor's, for a variant of the model. */
    public Reading copyFor(Sensor other) {
        Reading copy = new Reading(other)
                .at(seconds, nanos)
                .values(values)
                .control(control)
                .from(place);
        System.arraycopy(noise, 0, copy.noise, 0, noise.length);
        copy.hasNoise = hasNoise;
        return copy;
    }

    /** A copy in which every component is missing. Its time and its controls still move the state. */
    public Reading withoutValues() {
        Reading copy = copy();
        Arrays.fill(copy.values, Double.NaN);
        return copy;
    }

    /** Whether any component is present. */
    public boolean hasValue() {
        for (double value : values) {
            if (!Double.isNaN(value)) {
                return true;
            }
        }
        return false;
    }

    /** Sets the time, in seconds. */
    public Reading at(double time) {
        return at(time, 0);
    }

    /** Sets the time, as seconds since the epoch. */
    public Reading at(Instant time) {
        return at((double) time.getEpochSecond(), time.getNano());
    }

    /** Sets a time that has more digits than one double holds. Differences are taken part by part. */
    public Reading at(double wholeSeconds, double nanoseconds) {
        seconds = wholeSeconds;
        nanos = nanoseconds;
        return this;
    }

    /** Sets one component; NaN means missing. */
    public Reading set(int component, double value) {
        values[component] = value;
        return this;
    }

    /** Sets the only component. */
    public Reading values(double value) {
        requireSize(1, "values");
        return set(0, value);
    }

    /** Sets both components. */
    public Reading values(double first, double second) {
        requireSize(2, "values");
        return set(0, first).set(1, second);
    }

    /** Sets all three components. */
    public Reading values(double first, double second, double third) {
        requireSize(3, "values");
        return set(0, first).set(1, second).set(2, third);
    }

    /** Sets every component. */
    public Reading values(double... all) {
        requireSize(all.length, "values");
        // For one or two, the call would cost more than the copy.
        if (all.length == 1) {
            return set(0, all[0]);
        }
        if (all.length == 2) {
            return set(0, all[0]).set(1, all[1]);
        }
        System.arraycopy(all, 0, values, 0, all.length);
        return this;
    }

    /** Gives this reading its own noise covariance, in place of the sensor's. Rows of missing components are unused. */
    public Reading noise(double[][] covariance) {
        requireSize(covariance.length, "rows of noise");
        for (double[] row : covariance) {
            requireSize(row.length, "columns of noise");
        }
        Matrices.flatten(covariance, noise, values.length);
        hasNoise = true;
        return this;
    }

    /** Gives this reading its own independent noise: a standard deviation for each component. */
    public Reading sd(double... sd) {
        requireSize(sd.length, "standard deviations");
        for (int i = 0; i < sd.length; i++) {
            if (sd[i] < 0) {
                throw new IllegalArgumentException(sensor.label(i) + " has the negative sd " + sd[i]);
            }
        }
        Arrays.fill(noise, 0);
        for (int i = 0; i < sd.length; i++) {
            noise[i * sd.length + i] = sd[i] * sd[i];
        }
        hasNoise = true;
        return this;
    }

    /** Goes back to the sensor's noise. */
    public Reading clearNoise() {
        hasNoise = false;
        return this;
    }

    /** Sets the motion's control inputs. NaN, or no inputs at all, keeps what the belief holds. */
    public Reading control(double... inputs) {
        if (control.length != inputs.length) {
            control = new double[inputs.length];
        }
        System.arraycopy(inputs, 0, control, 0, inputs.length);
        return this;
    }

    /** Sets where a moving sensor was, on a plane. */
    public Reading from(double x, double y) {
        resizePlace(2);
        place[0] = x;
        place[1] = y;
        return this;
    }

    /** Sets where a moving sensor was, in space. */
    public Reading from(double x, double y, double z) {
        resizePlace(3);
        place[0] = x;
        place[1] = y;
        place[2] = z;
        return this;
    }

    /** Sets where a moving sensor was: its coordinates and then, for a range rate, those of its velocity. */
    public Reading from(double... coordinates) {
        resizePlace(coordinates.length);
        System.arraycopy(coordinates, 0, place, 0, coordinates.length);
        return this;
    }

    /**
     * Sets the sensor's inputs: the numbers besides the state that its function or its noise uses, such as regressors.
     * A moving sensor's inputs are its place, so this and {@link #from(double...)} replace each other.
     */
    public Reading inputs(double... inputs) {
        return from(inputs);
    }

    /** The sensor that made it. */
    public Sensor sensor() {
        return sensor;
    }

    /** The time in seconds, rounded to one double. */
    public double time() {
        return seconds + nanos / 1e9;
    }

    /** The first part of the time. */
    public double seconds() {
        return seconds;
    }

    /** The second part of the time; zero if it was set as one double. */
    public double nanos() {
        return nanos;
    }

    /** One component; NaN if missing. */
    public double value(int component) {
        return values[component];
    }

    /** Whether it has its own noise. */
    public boolean hasNoise() {
        return hasNoise;
    }

    /** One entry of its own noise covariance; NaN if it has none. */
    public double covariance(int row, int column) {
        int at = Objects.checkIndex(row, values.length) * values.length + Objects.checkIndex(column, values.length);
        return hasNoise ? noise[at] : Double.NaN;
    }

    /** How many control inputs it gives. */
    public int controls() {
        return control.length;
    }

    /** One control input. */
    public double controlInput(int index) {
        return control[index];
    }

    /** One of the sensor's inputs. It is refused if the reading does not give so many. */
    public double input(int index) {
        if (index >= place.length) {
            throw new MissingInputException("sensor " + sensor.name() + " needs at least " + (index + 1)
                    + (index == 0 ? " input" : " inputs") + " with each reading, but this one gives " + place.length);
        }
        return place[index];
    }

    /** How many numbers its place has; zero if it has none. */
    public int placeSize() {
        return place.length;
    }

    /** One number of its place. */
    public double place(int index) {
        return place[index];
    }

    /** All that it holds, for people. */
    @Override
    public String toString() {
        return sensor.name() + " at " + time() + ": " + Arrays.toString(values)
                + (hasNoise ? ", noise " + Arrays.deepToString(Matrices.rows(noise, values.length)) : "")
                + (control.length > 0 ? ", control " + Arrays.toString(control) : "")
                + (place.length > 0 ? ", from " + Arrays.toString(place) : "");
    }

    private void resizePlace(int size) {
        if (place.length != size) {
            place = new double[size];
        }
    }

    private void requireSize(int size, String what) {
        if (size != values.length) {
            throw new IllegalArgumentException("sensor " + sensor.name() + " has the components " + sensor.components()
                    + ", but the reading gives " + size + " " + what);
        }
    }
}
