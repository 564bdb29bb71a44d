package dev.steelyard.streams.internal.fitting;

import dev.steelyard.models.Reading;
import dev.steelyard.streams.internal.files.Tracks;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.tracks.Estimate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers the readings of a run into tracks: one for each key, and another whenever a key expires. */
final class KeyedReadings implements Sink<Estimate> {
    private static final Comparator<Reading> BY_TIME =
            Comparator.comparingDouble(Reading::time).thenComparingDouble(Reading::nanos);

    private final Tracks names = new Tracks();
    private final Map<String, List<Reading>> tracks = new LinkedHashMap<>();

    @Override
    public void write(Estimate estimate) {
        tracks.computeIfAbsent(names.of(estimate), name -> new ArrayList<>()).addAll(estimate.result().readings);
    }

    @Override
    public void flush() {}

    /** Each in order of time; readings of the same time stay in the order in which they came. */
    List<List<Reading>> tracks() {
        return tracks.values().stream()
                .map(track -> track.stream().sorted(BY_TIME).toList())
                .toList();
    }
}
