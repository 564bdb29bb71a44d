package dev.steelyard.streams.internal.fitting;

import dev.steelyard.models.Reading;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.tracks.Estimate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the readings of a run into tracks: one for each key, and another whenever a key expires. */
final class KeyedReadings implements Sink<Estimate> {
    private static final Comparator<Reading> BY_TIME =
            Comparator.comparingDouble(Reading::time).thenComparingDouble(Reading::nanos);

    private final double expiry;
    private final List<List<Reading>> tracks = new ArrayList<>();
    private final Map<String, Open> open = new HashMap<>();

    private record Open(List<Reading> readings, double newest) {}

    /** The expiry is in seconds, or NaN if there is none. */
    KeyedReadings(double expiry) {
        this.expiry = expiry;
    }

    @Override
    public void write(Estimate estimate) {
        estimate.result().readings.forEach(reading -> add(estimate.key(), reading));
    }

    void add(String key, Reading reading) {
        Open track = open.get(key);
        if (track == null || Math.abs(reading.time() - track.newest) > expiry) {
            track = new Open(new ArrayList<>(), reading.time());
            tracks.add(track.readings);
        }
        track.readings.add(reading);
        open.put(key, new Open(track.readings, Math.max(track.newest, reading.time())));
    }

    @Override
    public void flush() {}

    /** Each in order of time; readings of the same time stay in the order in which they came. */
    List<List<Reading>> tracks() {
        return tracks.stream()
                .map(track -> track.stream().sorted(BY_TIME).toList())
                .toList();
    }
}
