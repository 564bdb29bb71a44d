package dev.steelyard.filters.fitting;

import dev.steelyard.filters.format.NumberText;
import dev.steelyard.models.numerics.Checks;
import java.util.Optional;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.CauchyDistribution;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.LaplaceDistribution;
import org.apache.commons.statistics.distribution.LogNormalDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.UniformContinuousDistribution;

/** The prior distribution of one parameter. It always integrates to 1 over its range. Immutable. */
public final class ParameterPrior {
    private static final double FAR_TAIL = 1e-3;
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    private final String text;
    private final ContinuousDistribution base;
    private final Power map;
    private final double low;
    private final double high;
    private final double mass;

    /** The parameter is shift + scale * x^power, where x has the base distribution. */
    private record Power(double shift, double scale, double power) {
        static final Power IDENTITY = new Power(0, 1, 1);

        double valueOf(double x) {
            return shift + scale * Math.pow(x, power);
        }

        double inverse(double value) {
            return Math.pow((value - shift) / scale, 1 / power);
        }

        /** ln |d value / dx|. */
        double logSlope(double x) {
            return Math.log(Math.abs(scale * power)) + (power == 1 ? 0 : (power - 1) * Math.log(x));
        }
    }

    private ParameterPrior(String text, ContinuousDistribution base, Power map, double low, double high) {
        this.text = text;
        this.base = base;
        this.map = map;
        this.low = low;
        this.high = high;
        mass = baseProbability(low, high);
    }

    /** The normal distribution. */
    public static ParameterPrior normal(double mean, double sd) {
        var base = NormalDistribution.of(Checks.finite("the mean", mean), Checks.positive("the sd", sd));
        return new ParameterPrior(text("normal", "mean", mean, "sd", sd), base, Power.IDENTITY, -INFINITY, INFINITY);
    }

    /** The distribution whose natural logarithm is normal, with the standard deviation logSd. */
    public static ParameterPrior logNormal(double median, double logSd) {
        var base = LogNormalDistribution.of(
                Math.log(Checks.positive("the median", median)), Checks.positive("the logSd", logSd));
        String text = text("log-normal", "median", median, "logSd", logSd);
        return new ParameterPrior(text, base, Power.IDENTITY, 0, INFINITY);
    }

    /** The density exp(-|x - mean| / scale) / (2 scale). */
    public static ParameterPrior laplace(double mean, double scale) {
        var base = LaplaceDistribution.of(Checks.finite("the mean", mean), Checks.positive("the scale", scale));
        String text = text("laplace", "mean", mean, "scale", scale);
        return new ParameterPrior(text, base, Power.IDENTITY, -INFINITY, INFINITY);
    }

    /** Uniform between two finite ends. */
    public static ParameterPrior uniform(double low, double high) {
        return new ParameterPrior(
                "uniform" + range(low, high), UniformContinuousDistribution.of(0, 1), stretch(low, high), low, high);
    }

    /** The beta distribution, stretched from (0, 1) to these ends. */
    public static ParameterPrior beta(double alpha, double beta, double low, double high) {
        var base = BetaDistribution.of(Checks.positive("alpha", alpha), Checks.positive("beta", beta));
        String text = text("beta", "alpha", alpha, "beta", beta) + range(low, high);
        return new ParameterPrior(text, base, stretch(low, high), low, high);
    }

    /** The positive half of a Cauchy distribution about 0. The scale is its median. */
    public static ParameterPrior halfCauchy(double scale) {
        return halfCauchy(scale, 0, 1);
    }

    /** The distribution of shift + x^power, for a half-Cauchy x. */
    static ParameterPrior halfCauchy(double scale, double shift, int power) {
        var base = CauchyDistribution.of(0, Checks.positive("the scale", scale));
        String text = "half-cauchy(scale " + NumberText.of(scale) + ")"
                + (shift == 0 ? "" : " on its excess over " + NumberText.of(shift))
                + (power == 1 ? "" : " on its square root");
        return new ParameterPrior(text, base, new Power(shift, 1, power), shift, INFINITY);
    }

    /** The gamma distribution, whose mean is shape / rate. */
    public static ParameterPrior gamma(double shape, double rate) {
        var base = GammaDistribution.of(Checks.positive("the shape", shape), 1);
        Power map = new Power(0, 1 / Checks.positive("the rate", rate), 1);
        return new ParameterPrior(text("gamma", "shape", shape, "rate", rate), base, map, 0, INFINITY);
    }

    /** The distribution of 1 / x for a gamma x whose rate is this scale. Its mode is scale / (shape + 1). */
    public static ParameterPrior inverseGamma(double shape, double scale) {
        var base = GammaDistribution.of(Checks.positive("the shape", shape), 1);
        Power map = new Power(0, Checks.positive("the scale", scale), -1);
        return new ParameterPrior(text("inverse-gamma", "shape", shape, "scale", scale), base, map, 0, INFINITY);
    }

    /** Truncated to what its range shares with this one, and scaled to integrate to 1 again. An end may be infinite. */
    public ParameterPrior within(double from, double to) {
        if (from <= low && to >= high) {
            return this;
        }
        if (!(probability(from, to) * mass >= Double.MIN_NORMAL)) {
            throw new IllegalArgumentException(this + " has no probability" + range(from, to));
        }
        double newLow = Math.max(low, from);
        double newHigh = Math.min(high, to);
        return new ParameterPrior(text + ", truncated" + range(newLow, newHigh), base, map, newLow, newHigh);
    }

    /** The open lower end of its range, which may be infinite. */
    public double low() {
        return low;
    }

    /** The open upper end. */
    public double high() {
        return high;
    }

    /** The probability that the parameter is between these values. */
    public double probability(double from, double to) {
        double a = Math.max(low, from);
        double b = Math.min(high, to);
        return a < b ? baseProbability(a, b) / mass : 0;
    }

    /** A warning, if a parameter's posterior median is far out in a tail. */
    Optional<String> conflict(String name, double median) {
        // A value near the end of a vague prior's range has little probability beyond it, but no less density.
        double below = probability(low(), median);
        return Math.min(below, 1 - below) < FAR_TAIL && logDensity(median) < logDensity(draw(0.5)) - 1
                ? Optional.of("The readings put " + name + " far out in a tail of its prior, so the two may conflict.")
                : Optional.empty();
    }

    /** In words, such as {@code normal(mean 0, sd 2), truncated above 0}. */
    @Override
    public String toString() {
        return text;
    }

    /** Empty unless it is normal or Laplace, and not truncated. */
    Optional<NormalMixture> asNormalMixture() {
        if (low == -INFINITY && high == INFINITY && base instanceof NormalDistribution normal) {
            return Optional.of(new NormalMixture(normal.getMean(), normal.getStandardDeviation(), false));
        }
        return low == -INFINITY && high == INFINITY && base instanceof LaplaceDistribution laplace
                ? Optional.of(new NormalMixture(laplace.getLocation(), laplace.getScale(), true))
                : Optional.empty();
    }

    /** Minus infinity outside the range, and where rounding leaves no density. */
    double logDensity(double value) {
        double x = map.inverse(value);
        double density =
                value > low && value < high ? base.logDensity(x) - map.logSlope(x) - Math.log(mass) : -INFINITY;
        return Double.isFinite(density) ? density : -INFINITY;
    }

    /** A draw, by inverting the distribution function from its nearer tail at a uniform u. */
    double draw(double u) {
        double from = map.inverse(map.power > 0 ? low : high);
        boolean upper = base.cumulativeProbability(from) > 0.5;
        double p = upper ? base.survivalProbability(from) - u * mass : base.cumulativeProbability(from) + u * mass;
        p = Math.max(0, Math.min(1, p));
        return map.valueOf(upper ? base.inverseSurvivalProbability(p) : base.inverseCumulativeProbability(p));
    }

    private double baseProbability(double from, double to) {
        double a = map.inverse(from);
        double b = map.inverse(to);
        return base.probability(Math.min(a, b), Math.max(a, b));
    }

    private static Power stretch(double low, double high) {
        return new Power(low, Checks.positive("the width of the range", high - low), 1);
    }

    private static String text(String type, String first, double a, String second, double b) {
        return type + "(" + first + " " + NumberText.of(a) + ", " + second + " " + NumberText.of(b) + ")";
    }

    private static String range(double from, double to) {
        return to == INFINITY
                ? " above " + NumberText.of(from)
                : " between " + NumberText.of(from) + " and " + NumberText.of(to);
    }
}
