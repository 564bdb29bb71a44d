package dev.steelyard.jobs.tracks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers the alerts of keys in memory: their rows' own, and those of the keys that the rows show to be silent or expired. */
public final class MemoryAlerts {
    private final AlertRules rules;
    private final Function<String, @Nullable WatchedKey> keys;
    private final Supplier<Collection<String>> names;
    private final List<WatchedKey> freed;
    private final InputClock clock = new InputClock();
    // A row leaves its key's deadline in the queue, and the key is looked at again then.
    private final PriorityQueue<Deadline> queue = new PriorityQueue<>(Comparator.comparingDouble(Deadline::seconds));
    private final Map<String, Deadline> queued = new HashMap<>();
    private double lastRow = Double.NEGATIVE_INFINITY;

    private record Deadline(double seconds, String key) {}

    /** Of the tracks in a store. */
    public MemoryAlerts(Tracker tracker, MemoryStore store) {
        rules = tracker.alerts();
        keys = key -> {
            Track track = store.get(key);
            return track == null ? null : track.watched(key);
        };
        names = store.tracks()::keySet;
        freed = store.freed;
    }

    /** Of scenes. */
    public MemoryAlerts(SceneTracker tracker) {
        rules = tracker.alerts();
        keys = tracker::watched;
        names = tracker::keys;
        freed = List.of();
    }

    /** All that came of a row. */
    public List<AlertRecord> after(RowOutcome outcome) {
        if (rules.all.isEmpty() || !(outcome instanceof RowEstimate estimate)) {
            return List.of();
        }
        List<AlertRecord> alerts = new ArrayList<>(estimate.result().alerts);
        if (estimate.event().time() != null) {
            heard(estimate.key(), alerts);
        }
        freed.forEach(watched -> alerts.addAll(rules.clear(watched, AlertRules.EXPIRED)));
        freed.clear();
        return alerts;
    }

    /** The same, for scenes. */
    public List<AlertRecord> after(SceneOutput output) {
        if (output.heard != null) {
            heard(output.heard, output.alerts);
        }
        return output.alerts;
    }

    /** Raises those that are due when the input ends, and clears those of the keys that have expired by then. */
    public List<AlertRecord> finish() {
        if (rules.all.isEmpty() || lastRow == Double.NEGATIVE_INFINITY) {
            return List.of();
        }
        List<WatchedKey> all =
                names.get().stream().map(keys).filter(Objects::nonNull).toList();
        // The last row is not the latest if the rows are sorted by key.
        double[] newest = all.stream()
                .mapToDouble(each -> each.time().inSeconds())
                .sorted()
                .toArray();
        double now =
                Math.max(Math.max(clock.seconds(), lastRow), all.isEmpty() ? lastRow : newest[(newest.length - 1) / 2]);
        List<AlertRecord> alerts = asOf(now);
        all.stream()
                .filter(each -> now - each.time().inSeconds() > rules.expire)
                .forEach(each -> alerts.addAll(rules.clear(each, AlertRules.EXPIRED)));
        return alerts;
    }

    /** Raises those that are due at a time, in seconds, by each key's own newest row. */
    public List<AlertRecord> asOf(double now) {
        List<AlertRecord> raised = new ArrayList<>();
        for (String key : queued.keySet()) {
            WatchedKey watched = keys.apply(key);
            if (watched != null) {
                raised.addAll(rules.silentFor(now - watched.time().inSeconds(), watched));
            }
        }
        raised.sort(
                Comparator.comparingDouble((AlertRecord alert) -> alert.time().seconds())
                        .thenComparing(AlertRecord::key));
        return raised;
    }

    private void heard(String key, List<AlertRecord> raised) {
        WatchedKey watched = keys.apply(key);
        if (watched == null) {
            return;
        }
        lastRow = watched.time().inSeconds();
        watched.alerts().heard(clock.add(lastRow, queued.size()), 0);
        enqueue(key, watched.alerts());
        while (!queue.isEmpty() && queue.element().seconds < clock.seconds()) {
            Deadline due = queue.remove();
            WatchedKey other = queued.remove(due.key, due) ? keys.apply(due.key) : null;
            if (other != null) {
                raised.addAll(rules.silentFor(clock.seconds() - other.alerts().heardAt(), other));
                enqueue(due.key, other.alerts());
            }
        }
    }

    // A deadline that rounding has left in the past waits for the clock's next move.
    private void enqueue(String key, KeyAlerts alerts) {
        double seconds = Math.max(clock.seconds(), alerts.heardAt() + rules.nextSilence(alerts));
        Deadline old = queued.get(key);
        if (Double.isFinite(seconds) && (old == null || seconds < old.seconds)) {
            Deadline next = new Deadline(seconds, key);
            queued.put(key, next);
            queue.add(next);
        }
    }
}
