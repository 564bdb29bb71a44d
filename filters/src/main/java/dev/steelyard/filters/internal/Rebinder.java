package dev.steelyard.filters.internal;

import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Hands readings over to the sensors of the same names in another model. */
public final class Rebinder {
    private final Map<String, Reading> readings = new LinkedHashMap<>();

    public Rebinder(Model model) {
        model.sensors().forEach(sensor -> readings.put(sensor.name(), Reading.of(sensor)));
    }

    public static boolean hasValue(Reading reading) {
        for (int i = 0; i < reading.sensor().components().size(); i++) {
            if (!Double.isNaN(reading.value(i))) {
                return true;
            }
        }
        return false;
    }

    /** The same reading, of this model's sensor. It is valid until the next call. */
    public Reading rebind(Reading given) {
        Reading own = readings.get(given.sensor().name());
        if (own == null) {
            throw new IllegalArgumentException("a reading is of the sensor "
                    + given.sensor().name() + ", but the model's sensors are " + readings.keySet());
        }
        double[] values = new double[given.sensor().components().size()];
        double[] controls = new double[given.controls()];
        double[] place = new double[given.placeSize()];
        Arrays.setAll(values, given::value);
        Arrays.setAll(controls, given::controlInput);
        Arrays.setAll(place, given::place);
        own.at(given.seconds(), given.nanos()).values(values).control(controls).from(place);
        if (!given.hasNoise()) {
            return own.clearNoise();
        }
        double[][] noise = new double[values.length][values.length];
        for (int i = 0; i < values.length * values.length; i++) {
            noise[i / values.length][i % values.length] = given.covariance(i / values.length, i % values.length);
        }
        return own.noise(noise);
    }
}
