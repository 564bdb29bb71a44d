package dev.steelyard.filters;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Rungs;
import dev.steelyard.filters.internal.gibbs.Shadow;
import dev.steelyard.filters.internal.gibbs.Shadowing;
import dev.steelyard.filters.internal.kalman.Balance;
import dev.steelyard.filters.internal.kalman.Gaussian;
import dev.steelyard.filters.internal.kalman.KalmanEngine;
import dev.steelyard.filters.internal.kalman.Recursion;
import dev.steelyard.models.LateReadingException;
import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.internal.Checks;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.models.internal.RandomStream;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A method bound to a model. It moves beliefs through time and weighs them against readings. It holds scratch space,
 * so it serves one thread, but any number of beliefs.
 *
 * <p>A call that is refused throws an {@link IllegalArgumentException} that names the cause, and changes nothing. A
 * time before the belief's throws its subclass {@link LateReadingException}.
 */
public final class Filter {
    private final Model model;
    private final Channel[] channels;
    private final Engine engine;
    private final Layout layout;
    private final Interval step;
    private final boolean continuous;
    private final Reading[] readings;
    private final Gaussian prior;
    // Only a linear model has a diffuse start, and only it can be explained.
    private final @Nullable KalmanEngine starter;
    private final @Nullable Shadowing shadowing;
    private @Nullable Recursion explainer;
    private int lastChannel = -1;

    Filter(Model model, List<Channel> channels, Engine engine) {
        Rungs.requireStart(model, model.prior());
        this.model = model;
        this.channels = channels.toArray(Channel[]::new);
        this.engine = engine;
        layout = new Layout(model, engine);
        step = new Interval(model.motion().controls());
        continuous = model.motion().isContinuous();
        readings = model.sensors().stream().map(Reading::of).toArray(Reading[]::new);
        prior = Gaussian.of(model, model.prior());
        starter = model.isLinear() ? new KalmanEngine(model, channels) : null;
        boolean shadowed = channels.stream().anyMatch(each -> each.trust.loss().needsShadow());
        shadowing = shadowed && model.isLinear() ? new Shadowing(model, channels, engine) : null;
    }

    /** The model that it is bound to. */
    public Model model() {
        return model;
    }

    /** Whether updates have a log-likelihood. Under a loss that is no density, a score stands in its place. */
    public boolean hasLikelihood() {
        return Stream.of(channels).allMatch(each -> each.trust.hasDensity());
    }

    /** A new belief: the model's prior, which describes the state at the first reading. */
    public Belief start() {
        return start("");
    }

    /** A new belief whose random stream, if the method has one, comes from the seed and this key alone. */
    public Belief start(String key) {
        long stream = key.chars().asLongStream().reduce(0, RandomStream::mix);
        Belief belief = new Belief(layout, prior.copy(), stream);
        finishStart(belief);
        return belief;
    }

    /** Moves the belief to this time, in seconds, and weighs a reading. NaN is a missing component. */
    public Update observe(Belief belief, double time, Sensor sensor, double... values) {
        observe(belief, readings[channelOf(sensor).index].at(time).values(values));
        return lastUpdate();
    }

    /** The same, at an instant. */
    public Update observe(Belief belief, Instant time, Sensor sensor, double... values) {
        observe(belief, readings[channelOf(sensor).index].at(time).values(values));
        return lastUpdate();
    }

    /** The same without allocating, for a hot loop. {@link #lastUpdate()} then has the details. */
    public Status observe(Belief belief, Reading reading) {
        lastChannel = -1;
        Channel channel = channelOf(reading.sensor());
        plan(belief, reading.seconds(), reading.nanos(), reading);
        if (channel.load(reading)) {
            engine.admit(channel);
            engineOf(belief).observe(belief.estimate, step, channel);
        } else if (step.moves()) {
            engineOf(belief).predict(belief.estimate, step);
        }
        shadow(belief, channel);
        belief.logLikelihood += channel.outcome.used ? channel.outcome.logLikelihood : 0;
        arrive(belief, reading.seconds(), reading.nanos());
        lastChannel = channel.index;
        return Update.statusOf(channel.outcome);
    }

    /** What the last call of {@code observe} did. Ask before the next call to this filter. */
    public Update lastUpdate() {
        if (lastChannel < 0) {
            throw new IllegalStateException("the last call to this filter was not a successful observe");
        }
        return new Update(channels[lastChannel]);
    }

    /** Coasts the belief to a later time, in seconds, with no reading. */
    public void predict(Belief belief, double time) {
        coast(belief, time, 0);
    }

    /** The same, to an instant. */
    public void predict(Belief belief, Instant time) {
        coast(belief, (double) time.getEpochSecond(), time.getNano());
    }

    /** What this reading would do, as a weighted average. The belief does not change. */
    public Explanation explain(Belief belief, double time, Sensor sensor, double... values) {
        return explain(belief, Reading.of(sensor).at(time).values(values));
    }

    /** The same, at an instant. */
    public Explanation explain(Belief belief, Instant time, Sensor sensor, double... values) {
        return explain(belief, Reading.of(sensor).at(time).values(values));
    }

    /** The same, for a reading with its own noise or controls. */
    public Explanation explain(Belief belief, Reading reading) {
        Rungs.requireLinear("explaining", model);
        Belief after = belief.copy();
        observe(after, reading);
        Update update = lastUpdate();
        Channel channel = channels[lastChannel];
        lastChannel = -1;
        Gaussian predicted = engineOf(belief).prediction(belief.estimate, step, channel);
        if (explainer == null) {
            explainer = new Recursion(model, List.of(channels));
        }
        Gaussian actual = after.estimate instanceof Gaussian gaussian
                ? gaussian
                : Gaussian.matching(after.estimate, model.states().size());
        boolean noiseIsLearnt = !reading.hasNoise() && belief.estimate.noise(channel.index) != null;
        return new Explanation(
                model.states(),
                update,
                channel.trust,
                noiseIsLearnt,
                new Balance(explainer, predicted, actual, channel));
    }

    /**
     * Opens what {@link Belief#save()} wrote. The noise settings may have changed since, but not the layout: the kind
     * of filter, the states' names and the sizes.
     */
    public Belief restore(byte[] saved) {
        return SavedBelief.read(saved, layout, engine);
    }

    private void coast(Belief belief, double seconds, double nanos) {
        plan(belief, seconds, nanos, null);
        if (step.moves()) {
            engineOf(belief).predict(belief.estimate, step);
        }
        shadow(belief, null);
        arrive(belief, seconds, nanos);
    }

    private void shadow(Belief belief, @Nullable Channel channel) {
        if (shadowing != null && !belief.starting) {
            Shadow shadow = belief.shadow != null
                    ? belief.shadow
                    : new Shadow(model.states().size());
            shadowing.follow(shadow, belief.estimate, step, channel);
            belief.shadow = shadow;
        } else if (belief.shadow != null) {
            belief.shadow = null;
        }
    }

    private void plan(Belief belief, double seconds, double nanos, @Nullable Reading reading) {
        layout.requireSame(belief.layout.description);
        step.plan(belief.seconds, belief.nanos, seconds, nanos);
        step.takeControls(belief.control, reading, continuous);
    }

    private void arrive(Belief belief, double seconds, double nanos) {
        belief.seconds = seconds;
        belief.nanos = nanos;
        if (belief.control.length > 0) {
            System.arraycopy(step.nextControl, 0, belief.control, 0, belief.control.length);
        }
        finishStart(belief);
    }

    // Every filter runs the exact diffuse Kalman recursion until the state is determined, and then takes over.
    private void finishStart(Belief belief) {
        if (belief.starting && ((Gaussian) belief.estimate).isDetermined()) {
            belief.estimate = engine.start((Gaussian) belief.estimate, belief.stream);
            belief.starting = false;
        }
    }

    private Engine engineOf(Belief belief) {
        if (!belief.starting) {
            return engine;
        }
        if (starter == null) {
            throw new IllegalArgumentException("the belief is in a diffuse start, which needs a linear model");
        }
        return starter;
    }

    private Channel channelOf(Sensor sensor) {
        for (Channel channel : channels) {
            if (channel.sensor == sensor) {
                return channel;
            }
        }
        return channels[Checks.indexOf(sensor, model)];
    }
}
