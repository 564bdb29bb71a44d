package dev.steelyard.streams.internal.tracks;

import dev.steelyard.filters.internal.Figures;
import dev.steelyard.streams.internal.job.Input;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Lines;
import dev.steelyard.streams.internal.rows.Moment;
import dev.steelyard.streams.internal.rows.Numbers;
import dev.steelyard.streams.internal.rows.Row;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The one path from a row to an estimate, for one thread. Files and Kafka differ only in where tracks are kept. */
public final class Tracker {
    private static final int LONGEST_KEY = 1000;

    private final Input input;
    private final Estimator estimator;
    private final List<Field> readingFields;

    /** Where tracks are kept between rows. */
    public interface Store {
        @Nullable
        Track get(String key);

        void put(String key, Track track);
    }

    /** With its own filter. */
    public Tracker(Plan plan) {
        this(plan, false);
    }

    /** The same, with each result holding the readings that led to it if asked. */
    public Tracker(Plan plan, boolean keepsReadings) {
        input = plan.input();
        estimator = new FilterEstimator(plan, keepsReadings);
        readingFields = estimator.readingFields();
    }

    /** The key of a row: empty if there is none. */
    public static String keyOf(Row row, Input input) {
        row.requireDecoded();
        String key = input.key().isEmpty() ? recordKey(row.envelope()) : "";
        for (Field field : input.key()) {
            if (row.text(field).isEmpty()) {
                throw new IllegalArgumentException("the key, " + field.name() + ", is missing");
            }
            key = key.isEmpty() ? row.text(field) : key + "/" + row.text(field);
        }
        if (key.length() > LONGEST_KEY) {
            throw new IllegalArgumentException("the key is longer than the limit of " + LONGEST_KEY + " characters");
        }
        if (!Lines.wasUtf8(key)) {
            throw new IllegalArgumentException("the key " + Row.quote(key) + " is not UTF-8 text");
        }
        return key;
    }

    /** Opens a stored track. */
    public Track restore(byte[] saved) {
        return Track.restore(saved, estimator);
    }

    /**
     * Applies a row to its key's track. A row that is refused changes nothing.
     *
     * @param explain is asked once for each row that has a key, whether to explain its updates
     */
    public Verdict accept(Row row, Store store, Predicate<String> explain) {
        try {
            row.requireDecoded();
            if (!isWanted(row)) {
                return new Verdict.Skipped();
            }
            String key = keyOf(row, input);
            boolean explained = explain.test(key);
            Track stored = store.get(key);
            Track track = stored != null ? stored : new Track(estimator.start(key));
            Verdict verdict = apply(row, key, track, explained);
            if (verdict instanceof Estimate) {
                store.put(key, track);
            }
            return verdict;
        } catch (IllegalArgumentException e) {
            return new Verdict.Rejection(row, "invalid", String.valueOf(e.getMessage()));
        }
    }

    private Verdict apply(Row row, String key, Track track, boolean explain) {
        Moment time = timeOf(row, track);
        double elapsed = track.time == null ? Double.POSITIVE_INFINITY : time.since(track.time);
        if (elapsed < 0) {
            return new Verdict.Rejection(
                    row,
                    "late",
                    "the time is " + seconds(-elapsed) + " before the newest one"
                            + (key.isEmpty() ? "" : " of its key"));
        }
        double[] values = input.dropsRepeats() ? fingerprint(row) : track.values;
        if (input.dropsRepeats() && elapsed == 0 && Arrays.equals(values, track.values)) {
            return new Verdict.Rejection(row, "repeat", "the time and the readings are those of the previous row");
        }
        // A truth that is not a number must refuse the row now, before it changes the belief.
        input.truth().values().forEach(row::number);
        Result result = track.memory.observe(row, time, explain);
        track.time = time;
        track.values = values;
        Field field = input.time();
        Envelope envelope = row.envelope();
        String text = field != null ? row.text(field) : envelope != null ? Long.toString(envelope.timestamp()) : "";
        return new Estimate(row, key, text, field != null && row.isQuoted(field), result);
    }

    private Moment timeOf(Row row, Track track) {
        Field field = input.time();
        Envelope envelope = row.envelope();
        Moment stamp = envelope == null ? null : Moment.of(Instant.ofEpochMilli(envelope.timestamp()));
        if (field == null) {
            return stamp != null ? stamp : new Moment(track.time == null ? 0 : track.time.seconds() + 1, 0);
        }
        Moment time = input.clock().read(field, row.text(field).strip());
        if (stamp != null && time.since(stamp) > input.ahead()) {
            throw new IllegalArgumentException(field.name() + " is " + seconds(time.since(stamp))
                    + " ahead of the record's timestamp, and the job allows " + seconds(input.ahead()));
        }
        return time;
    }

    // A number may be spelt in several ways.
    private boolean isWanted(Row row) {
        for (Map.Entry<Field, String> condition : input.where().entrySet()) {
            String text = row.label(condition.getKey());
            if (!text.equals(condition.getValue()) && !Numbers.areEqual(text, condition.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** The row's readings and, since sensors may share fields, a hash of the sensor's name. */
    private double[] fingerprint(Row row) {
        Field sensor = input.sensor();
        return DoubleStream.concat(
                        readingFields.stream().mapToDouble(row::number),
                        DoubleStream.of(sensor == null ? 0 : row.text(sensor).hashCode()))
                .toArray();
    }

    private static String recordKey(@Nullable Envelope envelope) {
        if (envelope == null) {
            return "";
        }
        String key = envelope.key();
        if (key == null) {
            throw new IllegalArgumentException("the record has no key: give it one, or name a field in input.key");
        }
        return key;
    }

    private static String seconds(double value) {
        return Figures.of(value, 12) + " s";
    }
}
