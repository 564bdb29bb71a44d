package dev.steelyard.streams.internal.tracks;

import dev.steelyard.filters.Explanation;
import dev.steelyard.filters.Update;
import dev.steelyard.models.Reading;
import dev.steelyard.models.TangentPlane;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a row did to its track, and the state afterwards. Whatever makes it fills it, and it is not changed after. */
public final class Result {
    public final List<String> states;
    public final double[] mean;
    public final double[][] covariance;
    /** Those of the sensors that had something present. */
    public final List<Update> updates = new ArrayList<>();
    /** The same again, if they were asked for. */
    public final List<Explanation> explanations = new ArrayList<>();
    /** Copies of all the row's readings, missing ones too, if they were asked for. */
    public final List<Reading> readings = new ArrayList<>();
    /** Further output by name: numbers, arrays, and maps of them. */
    public final Map<String, Object> extras = new LinkedHashMap<>();

    public final List<String> warnings = new ArrayList<>();

    public String status = "predicted";
    public double logLikelihood;
    /** The plane of its lat-lon sensors, once there is one. */
    public @Nullable TangentPlane plane;

    Result(List<String> states) {
        this.states = states;
        mean = new double[states.size()];
        covariance = new double[mean.length][];
    }
}
