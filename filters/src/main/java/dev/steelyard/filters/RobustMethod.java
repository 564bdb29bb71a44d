package dev.steelyard.filters;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Robustness;
import dev.steelyard.filters.internal.Rungs;
import dev.steelyard.filters.internal.gibbs.RateBank;
import dev.steelyard.models.Model;
import dev.steelyard.models.Sensor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The options that guard against wrong readings, which all methods share. They apply to sensors with Gaussian noise,
 * and one sensor's own setting overrides the general one.
 *
 * @param <M> the method's own type, so that options can be set in any order
 */
public abstract class RobustMethod<M extends RobustMethod<M>> implements Method {
    final Robustness robustness;

    RobustMethod(Robustness robustness) {
        this.robustness = robustness;
    }

    /** Leaves out a reading whose NIS is larger. The gate is hard: a track that really jumps can be locked out. */
    public final M gate(double nis) {
        return gateOf(null, nis);
    }

    /** The gate of one sensor. */
    public final M gate(Sensor sensor, double nis) {
        return gateOf(sensor, nis);
    }

    @Override
    public final Filter bind(Model model) {
        robustness.requireFit(model);
        List<Channel> channels = IntStream.range(0, model.sensors().size())
                .mapToObj(index -> new Channel(model, index, robustness))
                .toList();
        Rungs.requireNoise(
                "a loss",
                channels.stream()
                        .filter(each -> !each.isPlain || each.trust.rule() != null)
                        .toList());
        return new Filter(model, channels, RateBank.around(engine(model, channels), model, channels));
    }

    abstract M with(Robustness changed);

    abstract Engine engine(Model model, List<Channel> channels);

    private M gateOf(@Nullable Sensor sensor, double nis) {
        if (!(nis > 0)) {
            throw new IllegalArgumentException("the gate must be a positive number, not " + nis);
        }
        return with(robustness.with(sensor, trust -> trust.withGate(nis)));
    }
}
