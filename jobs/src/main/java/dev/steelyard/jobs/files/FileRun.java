package dev.steelyard.jobs.files;

import dev.steelyard.jobs.definition.FilterDefinition;
import dev.steelyard.jobs.definition.Input;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.definition.TargetsDefinition;
import dev.steelyard.jobs.input.CsvRows;
import dev.steelyard.jobs.input.Lines;
import dev.steelyard.jobs.input.MissingColumnException;
import dev.steelyard.jobs.input.Row;
import dev.steelyard.jobs.input.Rows;
import dev.steelyard.jobs.input.Spacing;
import dev.steelyard.jobs.output.EstimateLines;
import dev.steelyard.jobs.output.Sink;
import dev.steelyard.jobs.tracks.AlertRecord;
import dev.steelyard.jobs.tracks.EventReader;
import dev.steelyard.jobs.tracks.MemoryAlerts;
import dev.steelyard.jobs.tracks.MemoryStore;
import dev.steelyard.jobs.tracks.RowEstimate;
import dev.steelyard.jobs.tracks.RowOutcome;
import dev.steelyard.jobs.tracks.ScanResult;
import dev.steelyard.jobs.tracks.SceneOutput;
import dev.steelyard.jobs.tracks.SceneTracker;
import dev.steelyard.jobs.tracks.Track;
import dev.steelyard.jobs.tracks.UnseenFields;
import dev.steelyard.streams.JobException;
import java.io.FilterInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a job over the rows of a file, in memory that grows only with the number of keys. */
public final class FileRun {
    private final JobDefinition job;
    private final Sink<RowEstimate> estimates;
    private final Sink<RowOutcome.Rejection> rejections;
    private Consumer<ScanResult> onScan = scan -> {};
    private @Nullable AlertLog alerts;
    private long forecasts;
    private double every = Double.NaN;
    private boolean isForecasting;
    private final Map<String, Spacing> spacings = new HashMap<>();
    private @Nullable Predicate<String> explain;
    private @Nullable RunListener listener;
    private @Nullable UnaryOperator<RowEstimate> revision;
    private int threads;
    private boolean selected = true;
    private boolean keepsReadings;
    private boolean live;
    private boolean hasCheckedUnits;

    /** A run that writes to these sinks, and flushes them whenever it is about to wait for input. */
    public FileRun(JobDefinition job, Sink<RowEstimate> estimates, Sink<RowOutcome.Rejection> rejections) {
        this.job = job;
        this.estimates = estimates;
        this.rejections = rejections;
    }

    /** Explains and writes only the rows that pass this test, which is given each row's key in turn. */
    public FileRun explaining(Predicate<String> selection) {
        explain = selection;
        return this;
    }

    /** Makes each result hold its row's readings, for a command that looks at them all again. */
    public FileRun keepingReadings() {
        requireOneTarget(job, "this command takes each row for a measurement of its key's one target");
        keepsReadings = true;
        return this;
    }

    /** Shows each estimate to a listener before it is written. With targets, those of scans go to {@link #onScan}. */
    public FileRun watchedBy(RunListener listener) {
        this.listener = listener;
        keepsReadings = true;
        return this;
    }

    /** For a job with targets, shows each scan to one more listener, before its estimates are written. */
    public FileRun onScan(Consumer<ScanResult> listener) {
        onScan = onScan.andThen(listener);
        return this;
    }

    /** Tests the job's alerts, and gives the changes to a log. */
    public FileRun alerting(AlertLog log) {
        alerts = log;
        return this;
    }

    /** Says that the input is live, so that no row waits for its batch, and a job's {@code targets.wait} ends its scans. */
    public FileRun live() {
        live = true;
        return this;
    }

    /**
     * Filters the rows in batches, on up to so many threads. The sinks are called as before, on the caller's. An input
     * that may keep it waiting must be said to be {@link #live}.
     */
    public FileRun onThreads(int count) {
        threads = count;
        return this;
    }

    /** The same, with a thread for each core. */
    public FileRun onAllCores() {
        return onThreads(Runtime.getRuntime().availableProcessors());
    }

    /** Puts each estimate through this before it is counted or written. */
    FileRun revisedBy(UnaryOperator<RowEstimate> revision) {
        this.revision = revision;
        return this;
    }

    /** Forecasts each row's fields, and ends with so many predictions of each key: so many seconds apart or, if that is NaN, as its rows were. */
    public FileRun forecasting(long steps, double seconds) {
        if (steps > 0 && !Double.isNaN(seconds) && !job.input().clock().tellsApart(seconds)) {
            throw new JobException("the job's timeFormat could not tell the forecasts apart: give --every "
                    + (long) job.input().clock().visibleStep() + " or more");
        }
        forecasts = steps;
        every = seconds;
        isForecasting = true;
        return this;
    }

    /** Reads the whole input. Its name helps to tell its format. */
    public Summary over(String name, InputStream input) throws IOException {
        Summary summary = new Summary(job);
        if (job.targets() == null) {
            overTracks(name, input, summary);
        } else {
            overScenes(name, input, job.targets(), summary);
        }
        flush();
        Optional.ofNullable(alerts).ifPresent(log -> log.addTo(summary));
        return summary;
    }

    private void overTracks(String name, InputStream input, Summary summary) throws IOException {
        Shard first = newShard();
        EventReader events = first.tracker.events();
        if (isBatched()) {
            Sink<PendingRow> writer = Sink.of(row -> write(row, summary), this::flush);
            try (ShardedRows shards = new ShardedRows(job, threads, forecasts > 0, first, this::newShard, writer)) {
                Sink<Row> sender = row -> shards.write(new PendingRow(row, events.read(row)));
                read(name, input, summary, Sink.of(sender, shards));
            }
        } else {
            read(name, input, summary, row -> write(filtered(new PendingRow(row, events.read(row)), first), summary));
        }
        // A job with silences or forecasts has no other shard.
        write(first.alerts.finish());
        if (forecasts > 0) {
            for (Map.Entry<String, Track> track : first.store.tracks().entrySet()) {
                write(
                        first.tracker.forecast(track.getKey(), track.getValue(), forecasts, spacingOf(track.getKey())),
                        summary);
            }
            spacings.values().stream()
                    .flatMap(each -> each.doubt().stream())
                    .findFirst()
                    .ifPresent(doubt -> summary.doubt(List.of(doubt)));
        }
    }

    // What is explained depends on the rows before. And a late row's replayed readings may be a whole window's.
    private boolean isBatched() {
        return threads > 0
                && job.targets() == null
                && explain == null
                && listener == null
                && !(keepsReadings && job.input().window() > 0);
    }

    private Shard newShard() {
        Shard shard = new Shard(alerts == null ? job.withoutAlerts() : job, keepsReadings);
        if (isForecasting) {
            shard.tracker.forecastEachRow();
        }
        if (forecasts > 0) {
            shard.spacings = this::spacingOf;
        }
        if (isBatched() && revision == null && estimates instanceof EstimateLines lines) {
            shard.formatter = lines.newFormatter();
        }
        return shard;
    }

    private void write(PendingRow row, Summary summary) throws IOException {
        RowOutcome outcome = revision != null && row.outcome instanceof RowEstimate filtered
                ? revision.apply(filtered)
                : row.outcome;
        summary.add(row.row, outcome);
        if (outcome instanceof RowEstimate estimate) {
            // A shard counts only its own keys.
            if (Double.isInfinite(job.input().expire())) {
                MemoryStore.requireRoom(summary.keyCount());
            }
            if (!hasCheckedUnits) {
                checkUnits(estimate, summary);
            }
            if (row.line != null) {
                ((EstimateLines) estimates).writeLine(row.line);
            } else if (selected) {
                write(estimate);
            }
        } else if (outcome instanceof RowOutcome.Rejection rejection && !rejection.isSkipped()) {
            rejections.write(rejection);
        }
        write(row.alerts);
    }

    private void overScenes(String name, InputStream input, TargetsDefinition targets, Summary summary)
            throws IOException {
        SceneTracker tracker = new SceneTracker(alerts == null ? job.withoutAlerts() : job);
        MemoryAlerts raised = new MemoryAlerts(tracker);
        Sink<Long> endQuiet = now -> {
            while (tracker.hasQuiet(now)) {
                write(tracker.endQuietest(), raised, summary);
            }
            flush();
        };
        try (QuietInput quiet = new QuietInput(input, targets.waitResolution(), endQuiet)) {
            read(name, live ? quiet : input, summary, row -> {
                summary.add(row);
                write(tracker.accept(tracker.events().read(row), 0, quiet.millis(), this::explains), raised, summary);
            });
        }
        write(tracker.endAll(), raised, summary);
        write(raised.finish());
        for (String key : tracker.keys()) {
            write(tracker.forecast(key, forecasts, spacingOf(key)), summary);
        }
    }

    private void read(String name, InputStream input, Summary summary, Sink<Row> action) throws IOException {
        Rows rows = open(name, new Lines(answeringBeforeWaiting(input, action)));
        UnseenFields unseen = new UnseenFields(job);
        try {
            for (Row row = rows.next(); row != null; row = rows.next()) {
                if (unseen.remain() && !(rows instanceof CsvRows)) {
                    unseen.add(row, row.origin()::text);
                    unseen.requireSoon();
                }
                action.write(row);
            }
        } finally {
            // The rows before a fault in the input still count, and a failure of theirs comes first.
            action.flush();
        }
        unseen.finish();
        summary.doubt(rows.doubts());
    }

    private void write(SceneOutput output, MemoryAlerts raised, Summary summary) throws IOException {
        summary.add(output);
        output.scans.forEach(onScan);
        output.scans.stream()
                .filter(scan -> forecasts > 0)
                .forEach(scan -> spacingOf(scan.key()).add(scan.time()));
        for (RowEstimate estimate : explain == null ? output.estimates : output.explained) {
            estimates.write(estimate);
        }
        for (RowOutcome.Rejection rejection : output.rejections) {
            if (!rejection.isSkipped()) {
                rejections.write(rejection);
            }
        }
        write(raised.after(output));
    }

    private void write(List<AlertRecord> changes) throws IOException {
        for (AlertRecord alert : changes) {
            Objects.requireNonNull(alerts).write(alert);
            if (listener != null) {
                listener.see(alert);
            }
        }
    }

    private Spacing spacingOf(String key) {
        return spacings.computeIfAbsent(key, unseen -> new Spacing(job.input().clock(), every));
    }

    private void checkUnits(RowEstimate first, Summary summary) {
        hasCheckedUnits = true;
        if (job.inference() instanceof FilterDefinition filter
                && filter.structure().hasCalendarUnits()
                && !job.input().clock().isDate(first.time(), first.result().time)) {
            summary.doubt(
                    List.of(
                            "The motion has a duration in days or a longer unit, but the times are not dates, so they are"
                                    + " read as seconds. If they count years or rows, give durations as bare numbers of those."));
        }
    }

    static void requireOneTarget(JobDefinition job, String reason) {
        if (job.targets() != null) {
            throw new JobException(reason + ", but the job's rows are detections of many targets."
                    + " Such a job can be run, smoothed, explained, simulated, compared and streamed");
        }
    }

    private void write(Stream<RowEstimate> ahead, Summary summary) throws IOException {
        for (Iterator<RowEstimate> each = ahead.iterator(); each.hasNext(); ) {
            RowEstimate estimate = each.next();
            write(estimate);
            summary.count(estimate);
        }
    }

    // The explanations are for the listener alone.
    private void write(RowEstimate estimate) throws IOException {
        if (listener != null) {
            listener.see(estimate);
            estimate.result().dropExplanations();
        }
        estimates.write(estimate);
    }

    private PendingRow filtered(PendingRow row, Shard shard) {
        shard.filter(row, this::explains);
        // A model that the filter can run may still have no explanation, and a listener must not cost it the row.
        if (listener != null && row.outcome.status().equals("invalid")) {
            shard.filter(row, key -> false);
        }
        return row;
    }

    private boolean explains(String key) {
        selected = explain == null || explain.test(key);
        return listener != null ? listener.wantsExplained(key) : explain != null && selected;
    }

    private Rows open(String name, Lines lines) throws IOException {
        Input input = job.input();
        try {
            if (Rows.isJson(name, lines)) {
                return Rows.ofJson(lines, job.fields());
            }
            CsvRows table =
                    CsvRows.of(lines, job.fields(), input.decimal(), input.key().isEmpty() && input.time() == null);
            job.equationFields().forEach(each -> each.requireOwnColumn(table.names()));
            return table;
        } catch (MissingColumnException e) {
            throw new JobException(job.equationFields()
                    .filter(each -> each.field().name().equals(e.field))
                    .<IllegalArgumentException>map(each -> each.unknown(e.header))
                    .findFirst()
                    .orElse(e));
        } catch (IllegalArgumentException e) {
            throw new JobException(e);
        }
    }

    private InputStream answeringBeforeWaiting(InputStream input, Flushable batches) {
        return new FilterInputStream(input) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (!isBatched() || (live && in.available() == 0)) {
                    batches.flush();
                    flush();
                }
                return super.read(bytes, offset, length);
            }
        };
    }

    private void flush() throws IOException {
        estimates.flush();
        rejections.flush();
        if (alerts != null) {
            alerts.flush();
        }
    }
}
