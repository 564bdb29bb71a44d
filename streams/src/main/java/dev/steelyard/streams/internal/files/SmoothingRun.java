package dev.steelyard.streams.internal.files;

import dev.steelyard.filters.ParticleMethod;
import dev.steelyard.filters.Smoothed;
import dev.steelyard.filters.Smoother;
import dev.steelyard.models.Reading;
import dev.steelyard.models.TangentPlane;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Result;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Smooths the rows of a file in two runs. The first keeps only the readings. The second makes every row's result again,
 * and puts the smoothed state in it, so that nothing else of a row is ever held.
 */
public final class SmoothingRun {
    // A smoothed variance that is this small a share of the filtered one is a sign of collapse.
    private static final double CROWDED = 1e-3;

    private final Plan plan;
    private final Smoother smoother;
    private final Map<String, Course> courses = new HashMap<>();
    private final Tracks gathered = new Tracks();
    private Sink<Estimate> estimates;
    private @Nullable Watcher watcher;
    private long readings;

    /** A run that writes to this sink. It refuses a job that has no smoother. */
    public SmoothingRun(Plan plan, Sink<Estimate> estimates) {
        this.plan = plan;
        this.estimates = estimates;
        smoother = Smoother.of(plan.method(), plan.model());
    }

    /** Shows each smoothed estimate to a watcher before it is written. */
    public SmoothingRun watchedBy(Watcher watcher) {
        this.watcher = watcher;
        estimates = watcher.before(estimates);
        return this;
    }

    /** The first run, which reports the rejected rows. */
    public FileRun gathering(Sink<Verdict.Rejection> rejections) {
        return new FileRun(plan, (Step<Estimate>) this::gather, rejections).keepingReadings();
    }

    /** The units of work that {@link #finish} will report: each reading is filtered, retraced and written. */
    public long work() {
        return 3 * readings;
    }

    /** Smooths what was gathered, and writes it in a second run over the same input. */
    public Summary finish(String name, InputStream again, LongConsumer progress) throws IOException {
        courses.values().forEach(course -> course.smooth(smoother, progress));
        Tracks tracks = new Tracks();
        Summary summary = new Summary(plan);
        Step<Estimate> write = filtered -> {
            // Even a rewound row's state is now of its own time.
            Estimate estimate = new Estimate(
                    filtered.row(), filtered.key(), filtered.time(), filtered.timeIsText(), "", filtered.result());
            replaceState(Objects.requireNonNull(courses.get(tracks.of(estimate))), estimate.result());
            summary.add(estimate);
            estimates.write(estimate);
            progress.accept(estimate.result().readings.size());
        };
        FileRun second = new FileRun(plan, write, (Step<Verdict.Rejection>) summary::add).keepingReadings();
        Summary all = (watcher == null ? second : second.explainingFor(watcher)).over(name, again);
        estimates.flush();
        // Rows that were passed over reach no sink.
        for (long row = rows(summary), total = rows(all); row < total; row++) {
            summary.add(new Verdict.Skipped());
        }
        return summary;
    }

    private void gather(Estimate estimate) throws IOException {
        Course course = courses.computeIfAbsent(gathered.of(estimate), track -> new Course(estimate.key()));
        TangentPlane plane = estimate.result().plane;
        if (plane != null
                && course.plane != null
                && (plane.latitude() != course.plane.latitude() || plane.longitude() != course.plane.longitude())) {
            throw new IOException(
                    estimate.row().origin()
                            + " is late, and becomes its key's first fix, so the plane moves: give the lat-lon sensor an origin");
        }
        course.readings.addAll(estimate.result().readings);
        course.plane = plane;
        readings += estimate.result().readings.size();
    }

    private void replaceState(Course course, Result result) {
        // A row's readings share one time, and so one state.
        Smoothed state = course.states[course.written];
        course.written += result.readings.size();
        double[][] covariance = state.covariance();
        if (plan.method() instanceof ParticleMethod
                && IntStream.range(0, covariance.length)
                        .anyMatch(i -> covariance[i][i] < CROWDED * result.covariance[i][i])) {
            result.warnings.add(
                    "The backward paths crowded into very few particles, so the smoothed estimate is too sure of itself. Use more particles, or a Gaussian filter.");
        }
        System.arraycopy(state.mean(), 0, result.mean, 0, result.mean.length);
        System.arraycopy(covariance, 0, result.covariance, 0, result.mean.length);
        if (course.plane != null && result.extras.containsKey("lat")) {
            double[] degrees = course.plane.toLatLon(result.mean[0], result.mean[1]);
            result.extras.put("lat", degrees[0]);
            result.extras.put("lon", degrees[1]);
        }
    }

    private static long rows(Summary summary) {
        return (Long) Objects.requireNonNull(summary.fields().get("rows"));
    }

    /** A sink that holds nothing back. */
    private interface Step<T> extends Sink<T> {
        @Override
        default void flush() {}
    }

    /** One track's readings and then, in their place, its states: both in the input's order. */
    private static final class Course {
        final String key;
        List<Reading> readings = new ArrayList<>();
        Smoothed[] states = new Smoothed[0];

        @Nullable
        TangentPlane plane;

        int written;

        Course(String key) {
            this.key = key;
        }

        void smooth(Smoother smoother, LongConsumer progress) {
            int[] order = IntStream.range(0, readings.size())
                    .boxed()
                    .sorted((a, b) -> compareTimes(readings.get(a), readings.get(b)))
                    .mapToInt(Integer::intValue)
                    .toArray();
            // Each reading is let go once it is read.
            Reading spent = readings.get(0);
            Iterable<Reading> inTime = () ->
                    IntStream.of(order).mapToObj(i -> readings.set(i, spent)).iterator();
            List<Smoothed> smoothed = smoother.smooth(key, inTime, () -> progress.accept(1));
            readings = List.of();
            states = new Smoothed[order.length];
            for (int i = 0; i < order.length; i++) {
                states[order[i]] = smoothed.get(i);
            }
        }

        private static int compareTimes(Reading a, Reading b) {
            return (int) Math.signum(Interval.between(b.seconds(), b.nanos(), a.seconds(), a.nanos()));
        }
    }
}
