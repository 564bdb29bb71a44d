package dev.steelyard.jobs.backtest;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Predictive;
import dev.steelyard.filters.fitting.Rebinder;
import dev.steelyard.filters.format.NumberText;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.definition.SensorFields;
import dev.steelyard.jobs.files.FileRun;
import dev.steelyard.jobs.files.TrackReadings;
import dev.steelyard.jobs.fitting.JobFit;
import dev.steelyard.jobs.output.Sink;
import dev.steelyard.jobs.tracks.FieldForecasts;
import dev.steelyard.jobs.tracks.RowOutcome;
import dev.steelyard.models.Reading;
import dev.steelyard.models.numerics.Angles;
import dev.steelyard.models.numerics.Matrices;
import dev.steelyard.streams.Job;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;

/** Forecasts from each of a track's last rows, as if the later ones were unknown, and scores them by those. */
public final class Backtest {
    private final JobDefinition job;
    private final int horizon;
    private final double season;
    private final boolean inSteps;
    private final Map<String, RecordedTrack> tracks = new LinkedHashMap<>();
    private final TrackReadings readings = new TrackReadings(this::add);

    /** For so many rows ahead. The naive forecast has a season of so many seconds or steps or, if that is NaN, the job's. */
    public Backtest(JobDefinition job, int horizon, double season, boolean inSteps) {
        this.inSteps = inSteps;
        this.job = job;
        this.horizon = horizon;
        this.season = season;
    }

    /** The run that gathers the rows, which must come first. */
    public FileRun reading(Sink<RowOutcome.Rejection> rejections) {
        job.filter();
        return new FileRun(job, readings, rejections).keepingReadings();
    }

    /** From at most so many origins of each track, with the job as it stands or as fitted to the rows up to each. */
    public BacktestScores score(int wanted, boolean refit, DoubleConsumer progress) {
        readings.finish();
        tracks.values().forEach(RecordedTrack::trim);
        int longest = tracks.values().stream()
                .mapToInt(track -> track.rows.size())
                .max()
                .orElse(0);
        if (longest <= horizon) {
            throw new IllegalArgumentException(
                    "--horizon " + horizon + " needs a track with more rows than that, but the longest has " + longest);
        }
        int origins = Math.min(wanted, longest - horizon);
        BacktestScores scores = new BacktestScores(horizon);
        for (int back = refit ? origins - 1 : 0; back >= 0; back--) {
            JobDefinition used = refit ? fittedWithout(horizon + back) : job;
            Filter filter = used.method().bind(used.model());
            for (Map.Entry<String, RecordedTrack> track : tracks.entrySet()) {
                int last = track.getValue().rows.size() - 1 - horizon - back;
                new Walk(filter, track.getKey(), track.getValue(), scores)
                        .run(filter.start(track.getKey()), refit ? last : last - origins + 1, last);
            }
            progress.accept(1 - (double) back / origins);
        }
        if (scores.fields.isEmpty()) {
            throw new IllegalArgumentException(
                    "no origin has enough measurements before it for a forecast of one after it");
        }
        return scores;
    }

    private void add(TrackReadings.Settled row) {
        if (!row.readings().isEmpty()) {
            tracks.computeIfAbsent(row.track(), unseen -> new RecordedTrack())
                    .rows
                    .add(row.readings());
        }
    }

    private JobDefinition fittedWithout(int lastRows) {
        JobFit fit = new JobFit(Job.of(job));
        tracks.forEach((name, track) -> {
            if (track.rows.size() > lastRows) {
                fit.add(name, track.readingsUpTo(track.rows.size() - 1 - lastRows));
            }
        });
        return fit.byLikelihood(0, share -> {}).job().definition();
    }

    /** One pass of a filter along a track. */
    private final class Walk {
        private final Filter filter;
        private final Rebinder rebinder;
        private final String name;
        private final RecordedTrack track;
        private final BacktestScores scores;
        private final double period;

        Walk(Filter filter, String name, RecordedTrack track, BacktestScores scores) {
            this.filter = filter;
            this.name = name;
            this.track = track;
            this.scores = scores;
            rebinder = new Rebinder(filter.model());
            double step = track.step();
            period = Double.isNaN(season) ? job.filter().structure().season(step) : season * (inSteps ? step : 1);
            scores.naive =
                    period == 0 ? "the last value" : "the season of " + NumberText.of(period / step, 2) + " steps";
        }

        /** With origins at these rows and those between. */
        void run(Belief belief, int first, int last) {
            for (int row = 0; row <= last; row++) {
                track.rows.get(row).forEach(reading -> filter.observe(belief, rebinder.rebind(reading)));
                if (row >= first) {
                    forecast(belief.copy(), row);
                }
            }
        }

        // The later rows give their times, controls and inputs, but not their values.
        private void forecast(Belief belief, int origin) {
            scores.origins++;
            for (int ahead = 1; ahead <= horizon; ahead++) {
                for (Reading later : track.rows.get(origin + ahead)) {
                    Reading reading = rebinder.rebind(later).copy();
                    if (reading.hasValue()) {
                        score(belief, reading, track.time(origin), ahead);
                    }
                    filter.observe(
                            belief,
                            reading.values(Matrices.filled(
                                    reading.sensor().components().size(), Double.NaN)));
                }
            }
        }

        private void score(Belief belief, Reading reading, double origin, int ahead) {
            SensorFields sensor = job.filter().sensors().get(filter.model().indexOf(reading.sensor()));
            List<Predictive> forecasts = FieldForecasts.of(filter, belief, sensor, reading);
            for (int i = 0; i < forecasts.size(); i++) {
                String component = reading.sensor().components().get(i);
                double mean = forecasts.get(i).mean();
                double outcome = RecordedTrack.valueOf(sensor, reading, i);
                if (Double.isFinite(mean + outcome)) {
                    SeasonalNaive naive = track.naive(sensor, i, period);
                    double repeated = naive.forecast(origin, reading.time());
                    if (reading.sensor().angles().contains(component)) {
                        outcome = mean + Angles.wrap(outcome - mean);
                        repeated = outcome + Angles.wrap(repeated - outcome);
                    }
                    scores.add(name, component, ahead, forecasts.get(i), outcome, repeated, naive.scale(origin));
                }
            }
        }
    }
}
