package dev.steelyard.jobs.files;

import dev.steelyard.filters.format.NumberText;
import dev.steelyard.filters.targets.Scan;
import dev.steelyard.jobs.tracks.Degrees;
import dev.steelyard.jobs.tracks.ScanResult;
import dev.steelyard.models.Reading;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a summary that comes of a job's targets: its scans, its tracks, and what its scenes have learnt. */
final class SceneCounts {
    private static final int DIGITS = 3;
    private static final int ENOUGH_SCANS = 50;
    // Scans of parts of a sweep have about one row, and either miss most tracks or never confirm one.
    private static final double FEW_ROWS = 1.5;
    private static final double SMALL_SHARE = 0.2;
    private static final String PARTIAL_SCANS =
            "Most scans have one row, and few detections continue a track. A scan is taken"
                    + " to cover all the targets: if detections have times of their own, give those of one sweep the same time.";

    private final Map<String, Long> lastNames = new HashMap<>();
    // By sensor and key.
    private final Map<String, Map<String, Latest>> learnt = new TreeMap<>();
    private final Set<String> doubts = new LinkedHashSet<>();
    private long detections;
    private long hits;
    private long estimates;
    long scans;

    private record Latest(long scans, ScanResult.Rates rates) {}

    void add(ScanResult result) {
        scans++;
        Scan scan = result.scan();
        for (int i = 0; i < scan.size(); i++) {
            Reading detection = scan.detection(i);
            detections += detection.hasValue() ? 1 : 0;
            Degrees.warningOf(detection).ifPresent(doubts::add);
        }
        estimates += result.tracks().size();
        hits += result.tracks().stream()
                .filter(track -> track.detection().isPresent())
                .count();
        result.tracks().forEach(record -> lastNames.merge(result.key(), record.track(), Math::max));
        learnt.computeIfAbsent(scan.sensor().name(), unseen -> new LinkedHashMap<>())
                .merge(
                        result.key(),
                        new Latest(1, result.learnt()),
                        (old, next) -> new Latest(old.scans + 1, next.rates));
    }

    boolean hasDetections() {
        return detections > 0;
    }

    Stream<String> warnings() {
        boolean partial = detections >= Math.max(ENOUGH_SCANS, scans / FEW_ROWS)
                && detections < FEW_ROWS * scans
                && hits < SMALL_SHARE * Math.max(detections, estimates);
        return Stream.concat(doubts.stream(), partial ? Stream.of(PARTIAL_SCANS) : Stream.of());
    }

    /** A key's names count up from 1. */
    long tracks() {
        return lastNames.values().stream().mapToLong(Long::longValue).sum();
    }

    Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("scans", scans);
        fields.put("tracks", tracks());
        fields.put("learnt", learnt());
        return fields;
    }

    /** The means over all keys and sensors, each weighted by its scans, and then those of each of several sensors. */
    private Map<String, Object> learnt() {
        Map<String, Object> all = mean(
                learnt.values().stream().flatMap(keys -> keys.values().stream()).toList());
        if (learnt.size() > 1) {
            Map<String, Object> sensors = new LinkedHashMap<>();
            learnt.forEach((sensor, keys) -> sensors.put(sensor, mean(keys.values())));
            all.put("sensors", sensors);
        }
        return all;
    }

    /** What was learnt, for people. */
    Stream<String> lines() {
        return learnt.entrySet().stream()
                .map(sensor -> mean(sensor.getValue().values()).entrySet().stream()
                        .map(rate -> rate.getKey() + " " + NumberText.of((Double) rate.getValue(), DIGITS))
                        .collect(Collectors.joining(", ", "Sensor " + sensor.getKey() + " ended with ", ".")));
    }

    private static Map<String, Object> mean(Collection<Latest> keys) {
        Map<String, Object> means = new LinkedHashMap<>();
        means.put("detection", mean(keys, ScanResult.Rates::detection));
        means.put("clutter", mean(keys, ScanResult.Rates::clutter));
        means.put("births", mean(keys, ScanResult.Rates::births));
        return means;
    }

    // About the first, so that a rate that the job gives comes back exactly.
    private static double mean(Collection<Latest> keys, ToDoubleFunction<ScanResult.Rates> rate) {
        double first = keys.stream()
                .mapToDouble(key -> rate.applyAsDouble(key.rates))
                .findFirst()
                .orElse(Double.NaN);
        return first
                + keys.stream()
                                .mapToDouble(key -> key.scans * (rate.applyAsDouble(key.rates) - first))
                                .sum()
                        / keys.stream().mapToDouble(Latest::scans).sum();
    }
}
