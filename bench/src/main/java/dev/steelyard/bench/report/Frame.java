package dev.steelyard.bench.report;

import dev.steelyard.filters.Update;
import dev.steelyard.jobs.tracks.RowEstimate;
import dev.steelyard.jobs.tracks.RowResult;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A row's estimate on the time axis.
 *
 * @param time that of its readings
 * @param stateTime that of its state, which is later if the row came late
 */
record Frame(RowEstimate estimate, double time, double stateTime) {
    RowResult result() {
        return estimate.result();
    }

    boolean isForecast() {
        return estimate.status().equals("forecast");
    }

    /** NaN if it is not given. */
    double truth(int state) {
        return estimate.event().truth()[state];
    }

    /** One term of the weighted average that a pair's explained row gave a state; otherwise NaN. */
    double termOfAverage(int state, String term) {
        return result().extras.get(RowResult.AVERAGES) instanceof Map<?, ?> averages
                        && averages.get(result().states.get(state)) instanceof Map<?, ?> average
                        && average.get(term) instanceof Double value
                ? value
                : Double.NaN;
    }

    /** What the sensor read, if the row was for it. */
    @Nullable
    Reading reading(Sensor sensor) {
        return find(result().readings, Reading::sensor, sensor);
    }

    /** What its reading did, if anything was present. */
    @Nullable
    Update update(Sensor sensor) {
        return find(result().updates, Update::sensor, sensor);
    }

    private static <T> @Nullable T find(List<T> all, Function<T, Sensor> sensorOf, Sensor sensor) {
        for (T each : all) {
            if (sensorOf.apply(each).name().equals(sensor.name())) {
                return each;
            }
        }
        return null;
    }
}
