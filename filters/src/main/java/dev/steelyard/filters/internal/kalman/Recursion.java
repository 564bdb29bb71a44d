package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.models.internal.Transition;
import java.util.List;

/** The Gaussian recursion on scratch space: predict, weigh, and only then commit. */
public final class Recursion {
    private final Kernel kernel;
    private final Transition transition;
    private final Rows[] rows;
    private final Correction correction;
    private final Gaussian predicted;
    private final Gaussian posterior;

    /** For a linear model. */
    public Recursion(Model model, List<Channel> channels) {
        int size = model.states().size();
        kernel = Kernel.of(size);
        transition = new Transition((LinearMotion) model.motion(), size);
        rows = channels.stream().map(channel -> new Rows(model, channel)).toArray(Rows[]::new);
        correction = new Correction(kernel, size);
        predicted = new Gaussian(size);
        posterior = new Gaussian(size);
    }

    /** m' = F m + B u + offset and P' = F P F' + Q, in scratch space; or the estimate itself if no time passes. */
    public Gaussian predict(Gaussian estimate, Interval step) {
        if (!step.moves()) {
            return estimate;
        }
        transition.over(step.dt());
        kernel.multiply(transition.f, estimate.mean, predicted.mean);
        if (transition.isDriven()) {
            for (int i = 0; i < predicted.mean.length; i++) {
                predicted.mean[i] += transition.drive(i, step);
            }
        }
        kernel.predict(transition.f, transition.noise, estimate.ud, predicted.ud);
        predicted.unknown = estimate.unknown == null ? null : estimate.unknown.movedBy(transition.f);
        return predicted;
    }

    /** The posterior given the channel's reading, in scratch space, whatever its gate says. */
    public Gaussian weigh(Gaussian prior, Channel channel) {
        Rows scalars = rows[channel.index];
        scalars.refresh();
        correction.apply(prior, scalars, posterior);
        return posterior;
    }

    /** The channel's reading as the last {@link #weigh} saw it. */
    public Rows rows(Channel channel) {
        return rows[channel.index];
    }

    /** How far the last {@link #weigh} moved the mean. */
    public double[] shift() {
        return correction.shift();
    }

    /** Makes the result the estimate, unless it has overflowed. */
    public void commit(Gaussian result, Gaussian estimate, Interval step) {
        if (!kernel.copyIfFinite(result.mean, result.ud, estimate.mean, estimate.ud)) {
            throw overflow(step);
        }
        estimate.unknown = result.unknown;
    }

    /** The error for a step whose result is not finite. */
    public static IllegalArgumentException overflow(Interval step) {
        return new IllegalArgumentException("the estimate would overflow over this step of " + step.dt() + " s");
    }
}
