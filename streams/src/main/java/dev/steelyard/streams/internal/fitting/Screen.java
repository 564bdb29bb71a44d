package dev.steelyard.streams.internal.fitting;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.internal.Rebinder;
import dev.steelyard.models.Reading;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.streams.Job;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Tracks with the readings that a gate refuses made missing. A fit compares likelihoods of the same readings, so the
 * gate is applied before it, and never during it.
 *
 * @param gated which readings those are, counting through all the tracks
 */
record Screen(List<List<Reading>> tracks, BitSet gated) {
    private static final double MOST_GATED = 0.1;

    static Screen none(List<List<Reading>> tracks) {
        return new Screen(tracks, new BitSet());
    }

    /** Under this job's filter. Empty if it refuses so many that the job is at fault, rather than the readings. */
    static Optional<Screen> of(Job job, List<List<Reading>> tracks) {
        Filter filter = job.method().bind(job.model());
        Rebinder rebinder = new Rebinder(job.model());
        List<List<Reading>> screened = new ArrayList<>();
        BitSet gated = new BitSet();
        int seen = 0;
        int used = 0;
        for (List<Reading> track : tracks) {
            Belief belief = filter.start();
            List<Reading> kept = new ArrayList<>();
            for (Reading reading : track) {
                Status status = filter.observe(belief, rebinder.rebind(reading));
                gated.set(seen++, status == Status.GATED);
                used += status == Status.UPDATED ? 1 : 0;
                kept.add(status == Status.GATED ? blank(reading) : reading);
            }
            screened.add(kept);
        }
        boolean few = gated.cardinality() <= MOST_GATED * (used + gated.cardinality());
        return few ? Optional.of(new Screen(screened, gated)) : Optional.empty();
    }

    // Its time and its controls still count.
    private static Reading blank(Reading reading) {
        return reading.copy()
                .values(Matrices.filled(reading.sensor().components().size(), Double.NaN));
    }
}
