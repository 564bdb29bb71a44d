package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.diagnostics.Cusum;
import dev.steelyard.filters.format.Bytes;
import dev.steelyard.jobs.definition.AlertRule;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The state of a key's alerts, which is stored with its track or scene. */
public final class KeyAlerts {
    private final Map<Id, AlertRecord> standing = new LinkedHashMap<>(0);
    private final Map<String, Cusum> tests = new HashMap<>(0);
    // Of the key's last accepted row: the input's time, and on Kafka the wall clock's; NaN and 0 if they are not known.
    private double heardAt = Double.NaN;
    private long heardMillis;
    private long standingBytes;
    boolean timeIsText;

    private record Id(String name, long track) {}

    /** Those of a stored track or scene, without opening the rest, and without their tests. */
    public static KeyAlerts in(byte[] saved) {
        ByteBuffer bytes = ByteBuffer.wrap(saved);
        KeyAlerts alerts = readStanding(SourceOffset.skip(bytes, bytes.getInt()));
        return alerts == null ? new KeyAlerts() : alerts;
    }

    /** Whether a stored track or scene has any that stands. */
    public static boolean anyStandsIn(byte[] saved) {
        return in(saved).anyStands();
    }

    /** Null if none were stored. A test that the job no longer has is dropped. */
    static @Nullable KeyAlerts read(ByteBuffer bytes, List<AlertRule> rules) {
        KeyAlerts alerts = readStanding(bytes);
        if (alerts == null) {
            return null;
        }
        for (int count = bytes.getInt(); count > 0; count--) {
            String name = Encoding.readText(bytes);
            int size = bytes.getInt();
            for (AlertRule rule : rules) {
                if (rule instanceof AlertRule.Change change && change.name().equals(name)) {
                    alerts.tests.put(name, change.test().read(bytes.slice()));
                }
            }
            bytes.position(bytes.position() + size);
        }
        return alerts;
    }

    private static @Nullable KeyAlerts readStanding(ByteBuffer bytes) {
        if (bytes.getInt(bytes.position()) != Track.ALERTS) {
            return null;
        }
        bytes.getInt();
        KeyAlerts alerts = new KeyAlerts();
        alerts.heard(bytes.getDouble(), bytes.getLong());
        alerts.timeIsText = bytes.getInt() != 0;
        for (int count = bytes.getInt(); count > 0; count--) {
            alerts.apply(AlertRecord.read(bytes));
        }
        return alerts;
    }

    static void write(@Nullable KeyAlerts alerts, Bytes bytes) {
        if (alerts != null) {
            bytes.putInt(Track.ALERTS)
                    .put(alerts.heardAt)
                    .putLong(alerts.heardMillis)
                    .putInt(alerts.timeIsText ? 1 : 0);
            bytes.putInt(alerts.standing.size());
            alerts.standing.values().forEach(alert -> alert.write(bytes));
            bytes.putInt(alerts.tests.size());
            alerts.tests.forEach((name, test) -> {
                Encoding.writeText(name, bytes);
                test.write(bytes.putInt(test.size()));
            });
        }
    }

    /** Those that were raised and not yet cleared, oldest first. The key is not stored with them. */
    public List<AlertRecord> standing(String key) {
        return standing.values().stream().map(alert -> alert.withKey(key)).toList();
    }

    /** Notes the input's time, and the wall clock's, at which the key had a row. */
    public void heard(double inputSeconds, long wallMillis) {
        heardAt = inputSeconds;
        heardMillis = wallMillis;
    }

    public double heardAt() {
        return heardAt;
    }

    public long heardMillis() {
        return heardMillis;
    }

    boolean anyStands() {
        return !standing.isEmpty();
    }

    /** The most bytes that those which stand take. */
    long standingBytes() {
        return standingBytes;
    }

    boolean stands(String name, long track) {
        return !standing.isEmpty() && standing.containsKey(new Id(name, track));
    }

    Cusum testOf(AlertRule.Change rule) {
        return tests.computeIfAbsent(rule.name(), unseen -> rule.test().start());
    }

    /** Raises or clears it, and returns it. */
    AlertRecord apply(AlertRecord change) {
        Id id = new Id(change.name(), change.track());
        AlertRecord old = change.isRaised() ? standing.put(id, change) : standing.remove(id);
        standingBytes += (change.isRaised() ? change.size() : 0) - (old == null ? 0 : old.size());
        return change;
    }

    /** Clears those that pass a test, for a reason. */
    List<AlertRecord> clear(String key, Predicate<AlertRecord> test, AlertRecord.Time time, String reason) {
        List<AlertRecord> cleared = new ArrayList<>(0);
        for (AlertRecord old : standing.values()) {
            if (test.test(old)) {
                cleared.add(new AlertRecord(key, time, old.name(), old.track(), false, Double.NaN, reason));
            }
        }
        cleared.forEach(this::apply);
        return cleared;
    }
}
