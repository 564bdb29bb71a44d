package dev.steelyard.streams.internal.tracks;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Moment;
import dev.steelyard.streams.internal.rows.Row;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What lets a late row be applied as though it had come in order: the rows of the window, sorted by time, and the memory
 * as it was before them. So a key holds two beliefs, however long the window is.
 */
final class History {
    /** The most rows in a window. Past it the window is in effect shorter. */
    static final int LONGEST = 5000;

    private final Deque<Entry> entries = new ArrayDeque<>();
    private final Memory base;
    private @Nullable Moment baseTime;

    private record Entry(Row row, Moment time, double logLikelihood) {}

    /** The state after a replay, and what the late row did in it. */
    record Replay(Memory memory, Result result) {}

    History(Memory base, @Nullable Moment baseTime) {
        this.base = base;
        this.baseTime = baseTime;
    }

    /** Rows are stored by their fields' names, so they outlive changes to the job. */
    static History read(ByteBuffer bytes, Estimator estimator, List<Field> fields) {
        History history = new History(estimator.read(bytes), Track.readTime(bytes));
        List<String> names = Stream.generate(() -> Track.readText(bytes))
                .limit(bytes.getInt())
                .toList();
        for (int count = bytes.getInt(); count > 0; count--) {
            Map<String, String> cells = new HashMap<>();
            names.forEach(name -> cells.put(name, Track.readText(bytes)));
            history.entries.add(
                    new Entry(Row.of(fields, cells), Objects.requireNonNull(Track.readTime(bytes)), bytes.getDouble()));
        }
        return history;
    }

    void write(Bytes bytes, List<Field> fields) {
        base.write(bytes);
        Track.writeTime(baseTime, bytes);
        bytes.putInt(fields.size());
        fields.forEach(field -> Track.writeText(field.name(), bytes));
        bytes.putInt(entries.size());
        for (Entry entry : entries) {
            fields.forEach(field -> Track.writeText(entry.row.cell(field), bytes));
            Track.writeTime(entry.time, bytes);
            bytes.put(entry.logLikelihood);
        }
    }

    /** Whether a row of this time can still be put in its place. */
    boolean reaches(Moment time) {
        return baseTime == null || time.since(baseTime) >= 0;
    }

    /** Whether the window holds a row of this time that passes the test. */
    boolean has(Moment time, Predicate<Row> test) {
        return entries.stream().anyMatch(entry -> time.since(entry.time) == 0 && test.test(entry.row));
    }

    /** Takes a row that came in order, and lets go of those that no late row can precede. */
    void append(Row row, Moment time, double logLikelihood, double window) {
        entries.add(new Entry(row, time, logLikelihood));
        trim(time, window);
    }

    /** Applies the window again with a late row after any of the same time. If that throws, nothing has changed. */
    Replay insert(Row late, Moment time, boolean explain, double window) {
        List<Entry> rows = new ArrayList<>(entries);
        int place =
                (int) rows.stream().filter(entry -> time.since(entry.time) >= 0).count();
        rows.add(place, new Entry(late, time, 0));
        Memory memory = base.copy();
        List<Result> results = new ArrayList<>();
        double change = 0;
        for (int i = 0; i < rows.size(); i++) {
            Entry old = rows.get(i);
            results.add(memory.observe(old.row, old.time, explain && i == place));
            change += results.get(i).logLikelihood - old.logLikelihood;
            rows.set(i, new Entry(old.row, old.time, results.get(i).logLikelihood));
        }
        entries.clear();
        entries.addAll(rows);
        trim(entries.getLast().time, window);
        return new Replay(memory, results.get(place).withStateOf(results.get(results.size() - 1), change));
    }

    private void trim(Moment newest, double window) {
        while (entries.size() > LONGEST || newest.since(entries.getFirst().time) >= window) {
            Entry old = entries.removeFirst();
            baseTime = old.time;
            try {
                base.observe(old.row, old.time, false);
            } catch (IllegalArgumentException underAChangedJob) {
                base.predict(old.time);
            }
        }
    }
}
