package dev.steelyard.filters.fitting;

import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import java.util.LinkedHashMap;
import java.util.Map;

/** Converts readings to those of the sensors with the same names in another model. */
public final class Rebinder {
    private final Map<String, Sensor> sensors = new LinkedHashMap<>();

    /** To the sensors of this model. */
    public Rebinder(Model model) {
        model.sensors().forEach(sensor -> sensors.put(sensor.name(), sensor));
    }

    /** The same reading, of this model's sensor. */
    public Reading rebind(Reading given) {
        Sensor own = sensors.get(given.sensor().name());
        if (own == null) {
            throw new IllegalArgumentException("a reading is of the sensor "
                    + given.sensor().name() + ", but the model's sensors are " + sensors.keySet());
        }
        return given.copyFor(own);
    }
}
