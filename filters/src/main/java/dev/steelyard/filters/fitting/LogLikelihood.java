package dev.steelyard.filters.fitting;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Method;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.models.Reading;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A filter's log-likelihood of all the tracks, as a function of the parameters' values. Threads may share it. */
final class LogLikelihood {
    final ModelFamily family;
    final List<? extends List<Reading>> tracks;
    final int readings;
    final double atStart;
    private final Function<Values, Method> methods;

    /** A refusal that other values of the parameters would not cure. */
    private static final class Incomparable extends IllegalArgumentException {
        Incomparable(String message) {
            super(message);
        }
    }

    /** Evaluates the start once, so that a wrong model or reading throws its own error. */
    LogLikelihood(ModelFamily family, Function<Values, Method> methods, List<? extends List<Reading>> tracks) {
        this.family = family;
        this.methods = methods;
        this.tracks = tracks;
        readings = tracks.stream().mapToInt(List::size).sum();
        if (tracks.stream().flatMap(List::stream).noneMatch(Reading::hasValue)) {
            throw new IllegalArgumentException("there are no readings to fit");
        }
        atStart = sum(family.starts(), UnaryOperator.identity(), null);
    }

    Method method(double[] values) {
        return methods.apply(family.named(values));
    }

    /** Minus infinity where the model cannot be built, or cannot take every reading. */
    double at(double[] values) {
        return at(values, UnaryOperator.identity(), null);
    }

    /** The same under a variant of its own method, such as a particle filter with another seed. */
    double at(double[] values, UnaryOperator<Method> change) {
        return at(values, change, null);
    }

    /** The same, and it writes each reading's term. */
    double at(double[] values, double[] terms) {
        return at(values, UnaryOperator.identity(), terms);
    }

    /** The same with both. */
    double at(double[] values, UnaryOperator<Method> change, double @Nullable [] terms) {
        try {
            double value = sum(values, change, terms);
            return Double.isFinite(value) ? value : Double.NEGATIVE_INFINITY;
        } catch (Incomparable e) {
            throw e;
        } catch (IllegalArgumentException e) {
            return Double.NEGATIVE_INFINITY;
        }
    }

    private double sum(double[] values, UnaryOperator<Method> change, double @Nullable [] terms) {
        Filter filter = change.apply(method(values)).bind(family.model(values));
        if (!filter.hasLikelihood()) {
            throw new Incomparable("the filter's loss is no density, so there is no likelihood to maximise:"
                    + " fit without the loss, or with one that is a density, such as student-t");
        }
        Rebinder rebinder = new Rebinder(filter.model());
        double sum = 0;
        for (int t = 0, count = 0; t < tracks.size(); t++) {
            Belief belief = filter.start(Integer.toString(t));
            for (Reading reading : tracks.get(t)) {
                double before = belief.logLikelihood();
                if (filter.observe(belief, rebinder.rebind(reading)) == Status.GATED) {
                    return impossible(belief, filter.lastUpdate(), reading);
                }
                if (terms != null) {
                    terms[count++] = belief.logLikelihood() - before;
                }
            }
            sum += belief.logLikelihood();
        }
        return sum;
    }

    // A particle filter warns of a reading that none of its particles could explain. No gate is meant for an overflow.
    private static double impossible(Belief belief, Update update, Reading reading) {
        if (update.nis() > 1e300
                || (belief.effectiveSampleSize().isPresent() && update.warning().isPresent())) {
            return Double.NEGATIVE_INFINITY;
        }
        throw new Incomparable(
                "the gate left out a reading of " + reading.sensor().name()
                        + ", and likelihoods of different readings cannot be compared:"
                        + " fit without the gate, and drop the wild readings or use a heavy-tailed loss");
    }
}
