package dev.steelyard.filters.internal.smoothing;

import dev.steelyard.filters.Update;
import dev.steelyard.filters.internal.Estimate;
import dev.steelyard.filters.internal.Setup;
import dev.steelyard.filters.internal.WeightedSample;
import dev.steelyard.models.Reading;
import dev.steelyard.models.internal.Angles;
import dev.steelyard.models.internal.Initial;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.models.internal.RandomStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Backward sampling: the filter's clouds are kept, and paths are drawn through them from the newest to the oldest. */
public final class ParticleTrail implements Trail {
    /** The limit on particles x times x (states + 1): 400 MB. */
    private static final long MOST_NUMBERS = 50_000_000;

    private final BackwardKernel kernel;
    private final int[] angles;
    private final int paths;
    private final Deque<Snapshot> clouds = new ArrayDeque<>();
    // The times of a diffuse start, up to and with that of the first cloud.
    private @Nullable GaussianTrail start;

    /** For drawing so many paths. It refuses a motion that has no transition density. */
    public ParticleTrail(Setup setup, int paths) {
        kernel = new BackwardKernel(setup.model());
        angles = Angles.indices(setup.model().states(), setup.model().angles());
        this.paths = paths;
        start = Initial.of(setup.model(), setup.model().prior()).diffuse > 0 ? new GaussianTrail(setup) : null;
    }

    @Override
    public void admit(Interval step) {
        if (!step.moves() || clouds.isEmpty()) {
            return;
        }
        kernel.requireDensity(step.dt());
        Snapshot cloud = clouds.getLast();
        if ((clouds.size() + 1L) * (cloud.states.length + cloud.weights.length) > MOST_NUMBERS) {
            throw new IllegalArgumentException("smoothing keeps every cloud, and " + cloud.weights.length
                    + " particles reach its limit after " + clouds.size() + " times (particles x times x (states + 1)"
                    + " is at most " + MOST_NUMBERS + "): use fewer particles, or smooth the track in parts");
        }
    }

    @Override
    public void add(Interval step, Reading reading, Update update, Estimate after) {
        if (start != null && clouds.isEmpty()) {
            start.add(step, reading, update, after);
        }
        WeightedSample cloud = after.sample();
        if (cloud == null) {
            return;
        }
        if (step.moves() || clouds.isEmpty()) {
            clouds.add(new Snapshot(step, cloud, update.isTakeover()));
        } else {
            Snapshot replaced = clouds.removeLast();
            clouds.add(new Snapshot(replaced.step, cloud, replaced.restarted || update.isTakeover()));
        }
    }

    @Override
    public void forgetOldest() {
        if (start != null && start.times() > 1) {
            start.forgetOldest();
        } else {
            start = null;
            clouds.removeFirst();
        }
    }

    @Override
    public void retrace(boolean last, Consumer<double[]> each) {
        if (start != null && clouds.isEmpty()) {
            start.retrace(last, each);
            return;
        }
        Iterator<Snapshot> back = clouds.descendingIterator();
        Snapshot later = back.next();
        double[] moments = later.moments(later.weights, angles);
        each.accept(moments);
        // A particle's bits come from the method's seed and the key, and so then do the paths.
        RandomStream random = new RandomStream();
        random.restart(Double.doubleToLongBits(later.states[0]), 0, 0);
        int[] places = new int[paths];
        later.scatter(places, random);
        while (back.hasNext()) {
            Snapshot earlier = back.next();
            double[] shares = earlier.weights;
            if (later.restarted) {
                earlier.scatter(places, random);
            } else {
                shares = kernel.draw(earlier, later, places, random);
            }
            moments = earlier.moments(shares, angles);
            each.accept(moments);
            later = earlier;
        }
        if (start != null) {
            start.retraceFrom(moments, each);
        }
    }
}
