package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.format.Bytes;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.input.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens stored tracks and scenes for reading. It and what it opens are for one thread at a time. */
public final class StoredKeyReader {
    private final @Nullable Tracker tracker;
    private final @Nullable ScanFilter scans;

    /** With its own filter. */
    public StoredKeyReader(JobDefinition job) {
        tracker = job.targets() == null ? new Tracker(job.withoutAlerts()) : null;
        scans = job.targets() == null ? null : new ScanFilter(job);
    }

    /** Throws an IllegalArgumentException if the job cannot open the bytes. */
    public StoredKey open(String key, byte[] saved) {
        return scans != null ? openScene(key, saved, scans) : openTrack(key, saved, Objects.requireNonNull(tracker));
    }

    /** Applies an event once more to the bytes that its track had before it, if any, and explains the updates. */
    public @Nullable RowEstimate explain(byte @Nullable [] before, Event event) {
        Tracker replay = Objects.requireNonNull(tracker);
        MemoryStore store = new MemoryStore(Double.POSITIVE_INFINITY);
        if (before != null) {
            store.put(event.key(), replay.restore(before));
        }
        return replay.accept(event, store, key -> true) instanceof RowEstimate estimate ? estimate : null;
    }

    private static StoredKey openTrack(String key, byte[] saved, Tracker tracker) {
        Track track = tracker.restore(saved);
        LastRow row = track.lastRow();
        Event heading = tracker.events().heading(Origin.NONE, key, track.time(), track.timeText, row.timeIsText());
        RowEstimate newest = row.estimateOf(key, track, tracker.events());
        return new StoredKey(heading, List.of(newest), Map.of(), false, later -> {
            RowResult result = track.state.copy().predict(Objects.requireNonNull(later.time()));
            result.status = "forecast";
            return List.of(new RowEstimate(later, "", result));
        });
    }

    private static StoredKey openScene(String key, byte[] saved, ScanFilter scans) {
        KeyScene scene = new KeyScene(scans, key, KeyScene.ANY_SIZE, new Bytes());
        scene.restore(saved);
        Map<String, ScanResult.Rates> rates = new LinkedHashMap<>();
        scans.sensors.forEach(each -> rates.put(each.sensor().name(), scene.rates(each.sensor())));
        return new StoredKey(
                scene.heading(),
                scene.estimates(),
                rates,
                false,
                later -> scene.forecast(Stream.of(Objects.requireNonNull(later.time())))
                        .toList());
    }
}
