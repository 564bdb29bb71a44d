package dev.steelyard.streams.internal.tracks;

import dev.steelyard.filters.internal.Figures;
import dev.steelyard.streams.internal.job.Input;
import dev.steelyard.streams.internal.job.PairPlan;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Lines;
import dev.steelyard.streams.internal.rows.Moment;
import dev.steelyard.streams.internal.rows.Numbers;
import dev.steelyard.streams.internal.rows.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one path from a row to an estimate, for one thread. Files and Kafka differ only in where tracks are kept. */
public final class Tracker {
    private static final int LONGEST_KEY = 1000;

    private final Input input;
    private final List<Field> fields;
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
        fields = plan.fields().all();
        estimator = plan.inference() instanceof PairPlan pair
                ? new PairEstimator(pair)
                : new FilterEstimator(plan, keepsReadings);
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
        return Track.restore(saved, estimator, fields);
    }

    /** The bytes of a track, to be stored. */
    public byte[] save(Track track) {
        return track.save(fields);
    }

    /** Predictions of a track, so many seconds apart. The track does not change. */
    public Stream<Estimate> forecast(String key, Track track, long steps, BigDecimal every) {
        Memory memory = track.memory.copy();
        return Stream.iterate(track.time().plus(every), time -> time.plus(every))
                .limit(steps)
                .map(time -> {
                    Result result = memory.predict(time);
                    result.status = "forecast";
                    String text = input.time() == null ? "" : input.clock().write(time.exactly(), track.timeText);
                    return new Estimate(Row.of(fields, Map.of()), key, text, false, "", result);
                });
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
            Moment time = timeOf(row, stored);
            // A truth that is not a number must refuse the row now, before it changes the belief.
            input.truth().values().forEach(row::number);
            boolean goesOn = stored != null && Math.abs(time.since(stored.time())) <= input.expire();
            Track track = stored != null && goesOn ? stored : new Track(estimator.start(key));
            Verdict verdict = goesOn && time.since(track.time()) < 0
                    ? rewind(row, key, time, track, explained)
                    : advance(row, key, time, track, explained);
            if (verdict instanceof Estimate estimate) {
                if (stored != null && !goesOn) {
                    estimate.result().extras.put("restarted", true);
                }
                Envelope envelope = row.envelope();
                track.timestamp = envelope == null ? 0 : envelope.timestamp();
                store.put(key, track);
            }
            return verdict;
        } catch (IllegalArgumentException e) {
            return new Verdict.Rejection(row, "invalid", String.valueOf(e.getMessage()));
        }
    }

    private Verdict advance(Row row, String key, Moment time, Track track, boolean explain) {
        double[] values = input.dropsRepeats() ? fingerprint(row) : track.values;
        if (input.dropsRepeats()
                && track.time != null
                && time.since(track.time) == 0
                && Arrays.equals(values, track.values)) {
            return repeat(row);
        }
        History history = input.window() == 0
                ? null
                : track.history != null ? track.history : new History(track.memory.copy(), track.time);
        Result result = track.memory.observe(row, time, explain);
        result.startsTrack = track.time == null;
        if (history != null) {
            history.append(row, time, result.logLikelihood, input.window());
        }
        Estimate estimate = estimate(row, key, "", result);
        track.history = history;
        track.time = time;
        track.timeText = estimate.time();
        track.values = values;
        return estimate;
    }

    private Verdict rewind(Row row, String key, Moment time, Track track, boolean explain) {
        double lateness = track.time().since(time);
        History history = track.history;
        if (lateness > input.window() || history == null || !history.reaches(time)) {
            return new Verdict.Rejection(
                    row,
                    "late",
                    "the time is " + seconds(lateness) + " before the newest one" + (key.isEmpty() ? "" : " of its key")
                            + (input.window() > 0 ? ", which is beyond the window" : ""));
        }
        if (input.dropsRepeats() && history.has(time, other -> Arrays.equals(fingerprint(other), fingerprint(row)))) {
            return repeat(row);
        }
        History.Replay replay = history.insert(row, time, explain, input.window());
        track.memory = replay.memory();
        return estimate(row, key, track.timeText, replay.result());
    }

    private static Verdict repeat(Row row) {
        return new Verdict.Rejection(row, "repeat", "the time and the readings are those of the previous row");
    }

    private Estimate estimate(Row row, String key, String stateTime, Result result) {
        Field field = input.time();
        Envelope envelope = row.envelope();
        String text = field != null ? row.text(field) : envelope != null ? Long.toString(envelope.timestamp()) : "";
        return new Estimate(row, key, text, field != null && row.isQuoted(field), stateTime, result);
    }

    private Moment timeOf(Row row, @Nullable Track track) {
        Field field = input.time();
        Envelope envelope = row.envelope();
        Moment stamp = envelope == null ? null : Moment.of(Instant.ofEpochMilli(envelope.timestamp()));
        if (field == null) {
            return stamp != null
                    ? stamp
                    : new Moment(track == null ? 0 : track.time().seconds() + 1, 0);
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
