package dev.steelyard.bench.report;

import dev.steelyard.bench.html.Axis;
import dev.steelyard.bench.html.Chart;
import dev.steelyard.bench.html.Colour;
import dev.steelyard.bench.html.Section;
import dev.steelyard.bench.text.Words;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.files.Positions;
import dev.steelyard.jobs.files.Truth;
import dev.steelyard.jobs.tracks.ScanResult;
import dev.steelyard.jobs.tracks.TrackRecord;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One key's charts in a job with targets: a plan view, the counts of each scan, and what was learnt. */
final class SceneCharts implements KeyView {
    private static final String DETECTIONS = "detections";
    private static final String TRACKS = "tracks";

    private final JobDefinition job;
    private final Positions positions;
    private final @Nullable Truth truth;
    private final TimeAxis timeAxis;
    private final TraceBudget budget;
    private final Trace detections;
    private final Trace trackCounts;
    private final Trace trueCounts;
    // By sensor: its detections in a scan, and its detection probability, clutter and births.
    private final Map<String, Trace> sensors = new LinkedHashMap<>();
    private final Paths tracks = new Paths();
    private final Paths targets = new Paths();
    private final Map<String, Long> targetNumbers = new HashMap<>();
    private long scans;
    private double time;

    SceneCharts(JobDefinition job, Positions positions, @Nullable Truth truth, TimeAxis timeAxis, TraceBudget budget) {
        this.job = job;
        this.positions = positions;
        this.truth = truth;
        this.timeAxis = timeAxis;
        this.budget = budget;
        detections = budget.trace(0);
        trackCounts = budget.trace(1);
        trueCounts = budget.trace(1);
    }

    @Override
    public long rows() {
        return scans;
    }

    void add(ScanResult scan) {
        time = timeAxis.place(scan.timeText(), ++scans, time);
        int count = 0;
        for (int i = 0; i < scan.scan().size(); i++) {
            count += scan.scan().detection(i).hasValue() ? 1 : 0;
            if (scans <= lastScan()) {
                positions
                        .locate(scan.scan().detection(i))
                        .map(belief -> inPlan(positions.of(belief.mean())))
                        .ifPresent(at -> detections.add((double) scans, at[0], at[1]));
            }
        }
        List<TrackRecord> present =
                scan.tracks().stream().filter(track -> !track.isEnded()).toList();
        present.forEach(track ->
                add(tracks, track.track(), positions.of(track.estimate().result().mean)));
        trackCounts.add(time, present.size());
        Optional.ofNullable(truth).flatMap(known -> known.at(scan)).ifPresent(places -> {
            places.forEach((name, at) ->
                    add(targets, targetNumbers.computeIfAbsent(name, unseen -> (long) targetNumbers.size()), at));
            trueCounts.add(time, places.size());
        });
        ScanResult.Rates rates = scan.learnt();
        sensors.computeIfAbsent(scan.scan().sensor().name(), unseen -> budget.trace(1))
                .add(time, count, rates.detection(), rates.clutter(), rates.births());
    }

    @Override
    public Section draw(Section section) {
        Chart counts = chart("Tracks", "number", "The tracks that probably exist after each scan.")
                .colour(TRACKS, Colour.BLUE);
        counts.line(TRACKS, trackCounts.times(), trackCounts.column(1));
        if (!trueCounts.isEmpty()) {
            counts.colour(SeriesChart.TRUTH, Colour.BLACK)
                    .dashedLine(SeriesChart.TRUTH, trueCounts.times(), trueCounts.column(1));
        }
        String learnt = " It is learnt from recent scans, unless the job gives it.";
        Chart clutter =
                chart("Clutter", "detections in a scan", "The line is the mean number of false detections." + learnt);
        Chart detection =
                chart("Detection probability", "probability", "The chance that a scan detects a target." + learnt);
        Chart births = chart("Births", "new targets in a scan", "The mean number of new targets." + learnt);
        sensors.forEach((sensor, trace) -> {
            String of = sensors.size() > 1 ? " of " + sensor : "";
            clutter.points("all detections" + of, trace.times(), trace.column(1))
                    .line("clutter" + of, trace.times(), trace.column(3));
            detection.line(sensor, trace.times(), trace.column(2));
            births.line(sensor, trace.times(), trace.column(4));
        });
        return section.charts(plan()).charts(counts, clutter).charts(detection, births);
    }

    private Chart plan() {
        tracks.fit(budget.most());
        targets.fit(budget.most());
        long until = lastScan();
        List<String> names = positions.names;
        String unit = job.hasLatLon() ? " (metres)" : "";
        Chart chart = names.size() == 1
                ? new Chart("Detections and tracks", timeAxis.axis(), Axis.linear(names.get(0)))
                : new Chart("Detections and tracks", Axis.linear(names.get(0) + unit), Axis.linear(names.get(1) + unit))
                        .equalScales();
        double[] scan = detections.times();
        int shown = (int)
                IntStream.range(0, scan.length).filter(i -> scan[i] <= until).count();
        if (shown > 0) {
            chart.colour(DETECTIONS, Colour.GREY)
                    .faintPoints(
                            DETECTIONS,
                            Arrays.copyOf(detections.column(1), shown),
                            Arrays.copyOf(detections.column(2), shown));
        }
        double[][] found = tracks.columns(until);
        if (found[0].length > 0) {
            chart.paths(TRACKS, found[0], found[1], found[2]);
        }
        double[][] known = targets.columns(until);
        if (known[0].length > 0) {
            chart.colour(SeriesChart.TRUTH, Colour.BLACK).dashedLine(SeriesChart.TRUTH, known[0], known[1]);
        }
        return chart.height(600)
                .caption((until < scans
                                ? "Only the first " + until + " of the " + Words.count(scans, "scan")
                                : "All the scans")
                        + (names.size() == 1 ? "." : " from above, with both axes to one scale.")
                        + " Each track has one colour; point at it for its name."
                        + (shown == 0 ? " No one detection gives a position, so none is drawn." : "")
                        + (detections.isThinned() ? " The detections are an even sample." : "")
                        + (tracks.isThinned() || targets.isThinned()
                                ? " The paths go through a sample of their points."
                                : ""));
    }

    private Chart chart(String title, String label, String caption) {
        return new Chart(title, timeAxis.axis(), Axis.spanning(label, 0, Double.NaN))
                .height(220)
                .caption(caption);
    }

    private void add(Paths paths, long number, double[] position) {
        double[] at = inPlan(position);
        paths.add(scans, number, at[0], at[1], budget.most());
    }

    /** One position alone is drawn against time. */
    private double[] inPlan(double[] position) {
        return position.length == 1 ? new double[] {time, position[0]} : position;
    }

    private long lastScan() {
        return Math.min(tracks.lastScan(), targets.lastScan());
    }
}
