package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.Explanation;
import dev.steelyard.filters.Predictive;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.models.Reading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What a row did to its track, and the state afterwards. It is not changed once it has reached a sink. */
public final class RowResult {
    /** The extra of an explained detection, whose notes tell all. */
    public static final String ASSOCIATION = "association";

    /** The extra of an explained pair, which has its weighted averages. */
    public static final String AVERAGES = "averages";

    public final List<String> states;
    public final double[] mean;
    public final double[][] covariance;
    /** Those of the sensors that had something present. */
    public final List<Update> updates = new ArrayList<>();
    /** In their place, for a result that was made again from a stored track. */
    public List<SensorUpdate> storedUpdates = List.of();
    /** Those updates explained, if that was asked for. */
    public final List<Explanation> explanations = new ArrayList<>();
    /** Copies of all the row's readings, missing ones too, if they were asked for. */
    public final List<Reading> readings = new ArrayList<>();
    /** Explanations in words, of updates that have no {@link Explanation}. */
    public final List<String> notes = new ArrayList<>();
    /** Further output by name: numbers, arrays, and maps of them. */
    public final Map<String, Object> extras = new LinkedHashMap<>();

    /** By field, the forecast from before the row, if that was asked for. */
    public final Map<String, Predictive> expected = new LinkedHashMap<>(0);

    public final List<String> warnings = new ArrayList<>();

    /** Those that it raised or cleared. */
    public final List<AlertRecord> alerts = new ArrayList<>(0);

    /** For tests of change, the normal scores of the sensors that have no innovations, by name. */
    Map<String, double[]> scores = Map.of();

    public String status = "predicted";
    public double logLikelihood;
    /** Whether that is a score, under a loss that has no density. */
    public boolean isScore;
    /** Whether the row was its track's first. */
    public boolean startsTrack;
    /** The R that has been learnt for each sensor. */
    public Map<String, double[][]> noise = Map.of();

    public double processNoiseScale = 1;
    /** The same for each part of the motion, by its first state. */
    public Map<String, Double> processNoiseScales = Map.of();
    /** The plane of its lat-lon sensors, once there is one. */
    public @Nullable LocalPlane plane;
    /** The angle from true east to the first axis of that plane, by which the state has been turned. */
    public double angle;

    /** The row's time, in seconds. */
    public double time;
    /** The key's rows up to this time can no longer be changed or withdrawn. */
    public double settledUntil;
    /** The key's rows after this time had a wrong clock, and the state is without them. */
    public double withdrawsAfter = Double.POSITIVE_INFINITY;
    /** For a late row, the new results of the rows after it, in order of time. */
    public List<RowResult> replayed = List.of();

    public RowResult(List<String> states, double[] mean, double[][] covariance) {
        this.states = states;
        this.mean = mean;
        this.covariance = covariance;
    }

    /** Leaves it as it would be had it not been explained. */
    public void dropExplanations() {
        explanations.clear();
        notes.clear();
        extras.remove(AVERAGES);
    }

    /** Whether the readings were used. A forecast has none. */
    public Status filterStatus() {
        return switch (status) {
            case "updated" -> Status.UPDATED;
            case "gated" -> Status.GATED;
            default -> Status.PREDICTED;
        };
    }

    /** Whether it is the last record of one of a scene's tracks. */
    public boolean isEnded() {
        return status.equals("ended");
    }

    /** One of the extras, if it is a finite number. */
    public OptionalDouble number(String name) {
        return extras.get(name) instanceof Number value && Double.isFinite(value.doubleValue())
                ? OptionalDouble.of(value.doubleValue())
                : OptionalDouble.empty();
    }

    /** What this row did, with the state of a later one and this change in the track's log-likelihood. */
    RowResult withStateOf(RowResult later, double change) {
        System.arraycopy(later.mean, 0, mean, 0, mean.length);
        System.arraycopy(later.covariance, 0, covariance, 0, mean.length);
        extras.putAll(later.extras);
        noise = later.noise;
        processNoiseScale = later.processNoiseScale;
        processNoiseScales = later.processNoiseScales;
        logLikelihood = change;
        return this;
    }
}
