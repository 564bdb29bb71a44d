package dev.steelyard.jobs.fitting;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.filters.fitting.Rebinder;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.models.Reading;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Tracks with the readings that a gate refuses, or that a filter takes for outliers, made missing. A fit compares
 * likelihoods of the same readings, so they are chosen before it, never during it. If the fitted noise
 * then screens out others, the fit is repeated, three times at most.
 *
 * @param leftOut which readings those are, counting through all the tracks
 */
record ScreenedReadings(List<List<Reading>> tracks, BitSet leftOut) {
    private static final double MOST_LEFT_OUT = 0.25;
    // Cutting a Gaussian's tails here takes 0.2% off its variance.
    private static final double OUTLIER_P_VALUE = 1e-4;

    /**
     * Under this job's filter. Empty if it refuses so many that the job is at fault, rather than the readings.
     *
     * @param outliers whether to leave out outliers too, as a fit of Gaussian noise must
     */
    static Optional<ScreenedReadings> of(JobDefinition job, List<List<Reading>> tracks, boolean outliers) {
        Filter filter = job.method().bind(job.model());
        Rebinder rebinder = new Rebinder(job.model());
        List<List<Reading>> screened = new ArrayList<>();
        BitSet leftOut = new BitSet();
        int seen = 0;
        int used = 0;
        for (List<Reading> track : tracks) {
            Belief belief = filter.start();
            List<Reading> kept = new ArrayList<>();
            for (Reading reading : track) {
                Status status = filter.observe(belief, rebinder.rebind(reading));
                boolean out = status == Status.GATED || (outliers && isOutlier(filter.lastUpdate()));
                leftOut.set(seen++, out);
                used += status == Status.UPDATED && !out ? 1 : 0;
                kept.add(out ? reading.withoutValues() : reading);
            }
            screened.add(kept);
        }
        boolean few = leftOut.cardinality() <= MOST_LEFT_OUT * (used + leftOut.cardinality());
        return few ? Optional.of(new ScreenedReadings(screened, leftOut)) : Optional.empty();
    }

    private static boolean isOutlier(Update update) {
        return update.weight() < 1 && update.pValue() < OUTLIER_P_VALUE;
    }
}
