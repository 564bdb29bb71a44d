package dev.steelyard.filters.internal;

import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.internal.Checks;
import dev.steelyard.models.internal.Measurement;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One sensor as a filter sees it: its settings, the reading in hand and what became of it. */
public final class Channel {
    /** The sensor's place in the model. */
    public final int index;

    public final Sensor sensor;
    public final int size;
    /** A reading with a larger NIS is not used. */
    public final double gate;

    public final Outcome outcome;

    private final @Nullable Measurement measurement;
    private Reading reading;

    /** The channel of the model's sensor at this index. */
    public Channel(Model model, int index, Robustness robustness) {
        this.index = index;
        sensor = model.sensors().get(index);
        size = sensor.components().size();
        gate = robustness.of(sensor).gate();
        outcome = new Outcome(size);
        measurement = sensor instanceof GaussianSensor gaussian ? new Measurement(gaussian) : null;
        reading = Reading.of(sensor);
    }

    /** Validates a reading and takes it in hand. Returns whether any component is present. */
    public boolean load(Reading next) {
        boolean any = false;
        for (int i = 0; i < size; i++) {
            double value = next.value(i);
            if (Double.isInfinite(value)) {
                throw new IllegalArgumentException(
                        Checks.component(sensor, i) + " is " + value + ", but must be finite, or NaN if missing");
            }
            any |= !Double.isNaN(value);
            outcome.clear(i);
        }
        if (reading != next) {
            reading = next;
        }
        outcome.clear();
        if (any && measurement != null) {
            measurement.load(next);
            return measurement.factors.count() > 0;
        }
        if (any) {
            sensor.validate(next);
        }
        return any;
    }

    public Reading reading() {
        return reading;
    }

    public boolean isGaussian() {
        return measurement != null;
    }

    /** The reading in hand, of a Gaussian sensor. */
    public Measurement measurement() {
        return Objects.requireNonNull(measurement);
    }

    /** Applies the gate to the outcome's NIS, sets its status, and returns whether the reading is to be used. */
    public boolean passesGate() {
        outcome.gated = outcome.nis > gate;
        outcome.used = !outcome.gated;
        if (outcome.used && !Double.isFinite(outcome.logLikelihood)) {
            throw tooLarge();
        }
        return outcome.used;
    }

    /** The error for a reading whose update overflows. */
    public IllegalArgumentException tooLarge() {
        double[] values = new double[size];
        Arrays.setAll(values, reading::value);
        return new IllegalArgumentException("sensor " + sensor.name() + ": the reading " + Arrays.toString(values)
                + " is so far from the prediction, in value or in time, that the estimate would overflow");
    }
}
