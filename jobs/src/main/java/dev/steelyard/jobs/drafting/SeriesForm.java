package dev.steelyard.jobs.drafting;

import dev.steelyard.filters.fitting.Parameter;
import dev.steelyard.filters.fitting.Values;
import dev.steelyard.jobs.drafting.SeasonSearch.Season;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensors;
import java.util.ArrayList;
import java.util.List;

/**
 * The form of a structural time series model, whose time counts steps.
 *
 * @param cycle a first guess at the period of a {@link Rest#CYCLE}
 */
record SeriesForm(boolean isLog, Trend trend, List<Season> seasons, Rest rest, double cycle) {
    // As is usual in exponential smoothing: any less is hardly a trend, and any more hardly damped.
    private static final double LEAST_DAMPING = 0.8;
    private static final double MOST_DAMPING = 0.98;
    private static final int FEWEST_FOR_GROWTH = 50;

    /** How the level moves. */
    enum Trend {
        LEVEL("a level that wanders"),
        DRIFT("a level that may wander about a steady trend"),
        DAMPED("a damped trend"),
        LOCAL("a trend whose slope wanders");

        final String words;

        Trend(String words) {
            this.words = words;
        }
    }

    /** What it has beside those and noise. */
    enum Rest {
        NONE,
        AUTOREGRESSION,
        CYCLE
    }

    SeriesForm with(Trend other) {
        return new SeriesForm(isLog, other, seasons, rest, cycle);
    }

    SeriesForm with(Rest other) {
        return new SeriesForm(isLog, trend, seasons, other, cycle);
    }

    /** Whether it is a random walk or a local linear trend in the readings themselves, and no more. */
    boolean isKinematic() {
        return !isLog && seasons.isEmpty() && rest == Rest.NONE && (trend == Trend.LEVEL || trend == Trend.LOCAL);
    }

    /**
     * What it must gain in log-likelihood beyond AICc, which judges one step ahead. A trend in the logarithm is
     * exponential growth, which seldom lasts, and a fading deviation is easily mistaken for a wandering level.
     */
    double penalty(int readings) {
        if (isLog && trend != Trend.LEVEL && seasons.isEmpty() && readings < FEWEST_FOR_GROWTH) {
            return Double.POSITIVE_INFINITY;
        }
        boolean isUndamped = trend == Trend.DRIFT || trend == Trend.LOCAL;
        return (isLog ? (isUndamped ? 6 : 2) : 0) + (rest == Rest.AUTOREGRESSION ? 2 : 0);
    }

    /** With starts in proportion to this variance of a step. */
    List<Parameter> parameters(double variance) {
        List<Parameter> all = new ArrayList<>(
                List.of(Parameter.positive("noise", variance / 4), Parameter.positive("level", variance / 10)));
        if (trend == Trend.DAMPED || trend == Trend.LOCAL) {
            all.add(Parameter.positive("rate", variance / (trend == Trend.DAMPED ? 20 : 1000)));
        }
        if (trend == Trend.DAMPED) {
            all.add(Parameter.bounded("damping", 0.9, LEAST_DAMPING, MOST_DAMPING));
        }
        seasons.forEach(season -> all.add(Parameter.positive(season.period().name(), variance / 1000)));
        if (rest != Rest.NONE) {
            all.add(Parameter.positive("rest", variance / 4));
            all.add(Parameter.bounded("memory", rest == Rest.CYCLE ? 0.9 : 0.6, 0.01, MOST_DAMPING));
        }
        if (rest == Rest.CYCLE) {
            all.add(Parameter.bounded("period", cycle, Math.max(2, cycle / 2), 2 * cycle));
        }
        return all;
    }

    Model model(Values v) {
        List<LinearMotion> parts = new ArrayList<>();
        parts.add(
                switch (trend) {
                    case LEVEL -> Motions.randomWalk(List.of("level"), v.get("level"));
                    case DRIFT -> Motions.trend("level", v.get("level"), 0);
                    case LOCAL -> Motions.trend("level", v.get("level"), v.get("rate"));
                    case DAMPED -> Motions.dampedTrend("level", v.get("damping"), v.get("level"), v.get("rate"));
                });
        for (Season season : seasons) {
            String name = season.period().name();
            parts.add(Motions.season(name, season.period().steps(), season.harmonics(), v.get(name)));
        }
        if (rest != Rest.NONE) {
            parts.add(
                    rest == Rest.CYCLE
                            ? Motions.cycle("cycle", v.get("period"), v.get("memory"), v.get("rest"))
                            : Motions.meanReverting("deviation", 0, -Math.log(v.get("memory")), v.get("rest")));
        }
        Motion motion = Motions.sum(parts);
        Prior prior = rest == Rest.NONE ? Prior.diffuse() : Prior.stationary(motion);
        return Model.of(motion, prior, Sensors.total(motion, Math.sqrt(v.get("noise"))));
    }
}
