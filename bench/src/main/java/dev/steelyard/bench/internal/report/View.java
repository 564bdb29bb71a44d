package dev.steelyard.bench.internal.report;

import dev.steelyard.filters.Update;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Result;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One aspect of one key's rows: it gathers what it needs of each, and then draws it. */
interface View {
    /** The most states, and the most components of readings, that are drawn. */
    int MOST_SERIES = 10;

    void add(Frame frame);

    /** None, if the job gives it nothing to show. */
    List<Chart> charts(Axis time);

    /**
     * A row's estimate on the time axis.
     *
     * @param time that of its readings
     * @param stateTime that of its state, which is later if the row came late
     * @param truth the true states, with NaN for those that are not given
     */
    record Frame(Estimate estimate, double time, double stateTime, double[] truth) {
        Result result() {
            return estimate.result();
        }

        boolean isForecast() {
            return estimate.status().equals("forecast");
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
}
