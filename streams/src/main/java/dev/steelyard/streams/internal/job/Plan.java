package dev.steelyard.streams.internal.job;

import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.models.TangentPlane;
import dev.steelyard.streams.Job;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job, ready to run.
 *
 * @param type the filter's type
 * @param origin the plane of the lat-lon sensors, unless each key has its own
 */
public record Plan(
        Fields fields,
        Input input,
        Model model,
        Method method,
        String type,
        List<Feed> feeds,
        List<Field> controls,
        @Nullable TangentPlane origin)
        implements Job {

    /** The plan behind a job. */
    public static Plan of(Job job) {
        if (!(job instanceof Plan plan)) {
            throw new IllegalArgumentException("a job must come from Job.load or Job.parse");
        }
        return plan;
    }

    public boolean hasLatLon() {
        return feeds.stream().anyMatch(Feed::latLon);
    }

    public boolean learnsNoise() {
        return type.equals("niw") || type.equals("noise-learning");
    }
}
