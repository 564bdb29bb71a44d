package dev.steelyard.jobs.backtest;

import dev.steelyard.jobs.definition.SensorFields;
import dev.steelyard.models.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One track's rows, in order of time, each as its readings. */
final class RecordedTrack {
    final List<List<Reading>> rows = new ArrayList<>();

    private final Map<List<Object>, SeasonalNaive> naives = new HashMap<>();

    /** A component as the row gave it. */
    static double valueOf(SensorFields sensor, Reading reading, int component) {
        return sensor.logarithmic() ? Math.exp(reading.value(component)) : reading.value(component);
    }

    /** Drops the rows after the last measurement, which only ask for forecasts. */
    void trim() {
        while (!rows.isEmpty() && rows.get(rows.size() - 1).stream().noneMatch(Reading::hasValue)) {
            rows.remove(rows.size() - 1);
        }
    }

    double time(int row) {
        return rows.get(row).get(0).time();
    }

    /** The median of the positive steps; 1 if there are none. */
    double step() {
        double[] steps = IntStream.range(1, rows.size())
                .mapToDouble(row -> time(row) - time(row - 1))
                .filter(step -> step > 0)
                .sorted()
                .toArray();
        return steps.length == 0 ? 1 : steps[steps.length / 2];
    }

    List<Reading> readingsUpTo(int row) {
        return rows.subList(0, row + 1).stream().flatMap(List::stream).toList();
    }

    SeasonalNaive naive(SensorFields sensor, int component, double season) {
        return naives.computeIfAbsent(List.of(sensor.sensor().name(), component), unseen -> {
            List<Reading> own = readingsUpTo(rows.size() - 1).stream()
                    .filter(each ->
                            each.sensor().name().equals(sensor.sensor().name()) && !Double.isNaN(each.value(component)))
                    .toList();
            return new SeasonalNaive(
                    own.stream().mapToDouble(Reading::time).toArray(),
                    own.stream()
                            .mapToDouble(each -> valueOf(sensor, each, component))
                            .toArray(),
                    season,
                    step());
        });
    }
}
