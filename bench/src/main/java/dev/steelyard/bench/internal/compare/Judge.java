package dev.steelyard.bench.internal.compare;

import dev.steelyard.bench.Figure;
import dev.steelyard.bench.Score;
import dev.steelyard.bench.internal.tracks.Words;
import dev.steelyard.filters.KalmanMethod;
import dev.steelyard.filters.internal.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/** Puts the results into plain sentences. */
final class Judge {
    // Particles match a filter if, with confidence, their RMSE is no more than this share above its,
    private static final double MATCHING_SHARE = 0.02;
    // or their log score no more than this below: what so much more error in two Gaussian components would cost.
    private static final double MATCHING_NATS = 0.02;
    // So many times those allowances, a difference is too large to pass over, even if it is within the noise.
    private static final double LARGE = 5;
    private static final double OVERCONFIDENT = 0.85;
    private static final double CAUTIOUS_NEES = 0.5;
    private static final double ONE_TAIL = 0.025;
    private static final double ROUNDING = 1e-9;

    private final Results results;
    private final Setting setting;
    private final List<Tally> ranking;
    private final List<String> sentences = new ArrayList<>();

    Judge(Results results) {
        this.results = results;
        setting = results.setting;
        ranking = results.ranking();
    }

    List<String> sentences() {
        if (ranking.isEmpty()) {
            sentences.add("No filter can be ranked: none both finished every " + setting.unit() + " and has a score.");
        } else {
            rank(ranking.get(0));
            ranking.stream()
                    .filter(tally -> tally.entrant.method instanceof KalmanMethod)
                    .findFirst()
                    .ifPresent(this::matchParticles);
            measureAgainstFloor(ranking.get(0));
        }
        results.tallies.forEach(this::warn);
        return List.copyOf(sentences);
    }

    /** Whether two filters differ by no more than rounding, as the Kalman filters do on a linear model. */
    static boolean areSame(Results results, Score one, Score other) {
        return Math.abs(results.difference(one, other).value())
                <= ROUNDING * Math.abs(results.measure(other).value());
    }

    private void rank(Tally best) {
        String measure = setting.hasTruth() ? "RMSE" : "log score";
        List<Tally> rest = ranking.subList(1, ranking.size());
        if (rest.isEmpty()) {
            sentences.add(
                    "Only " + best.name() + " can be ranked: its " + measure + " is " + results.measure(best) + ".");
            return;
        }
        sentences.add(best.name() + " has the " + (setting.hasTruth() ? "lowest " : "highest ") + measure + ", "
                + results.measure(best) + ".");
        List<Tally> level = new ArrayList<>(List.of(best));
        List<String> behind = new ArrayList<>();
        for (Tally other : rest) {
            Figure gap = results.difference(other, best);
            if (areSame(results, other, best)) {
                sentences.add(other.name() + " gives the same, to rounding.");
                level.add(other);
            } else if (Double.isInfinite(gap.value())) {
                behind.add(other.name() + " (which took a reading to be impossible)");
            } else if (Double.isNaN(gap.margin())) {
                sentences.add("There are too few data to tell whether " + other.name() + " is worse.");
            } else if (gap.isWithinNoise() && isLarge(gap, best)) {
                sentences.add(other.name() + " is behind by " + excess(gap, best)
                        + ", but its results vary so much that even this is within the noise" + runByRun(other, best)
                        + ".");
            } else if (gap.isWithinNoise()) {
                sentences.add("The difference from " + other.name() + ", " + size(gap, best) + ", is within the noise"
                        + runByRun(other, best) + ".");
                level.addAll(worstCase(gap) <= allowance(best) ? List.of(other) : List.of());
            } else {
                behind.add(other.name() + " (by " + excess(gap, best) + ")");
            }
        }
        if (!behind.isEmpty()) {
            sentences.add("Worse beyond the noise: " + Words.list(behind) + ".");
        }
        level.stream()
                .min(Comparator.comparingDouble(Tally::secondsPerStep))
                .filter(quickest -> 2 * quickest.secondsPerStep() < best.secondsPerStep())
                .ifPresent(quickest -> sentences.add(quickest.name() + " is as good as " + best.name() + ", to within "
                        + tolerance() + cost(quickest, best) + "."));
    }

    private void matchParticles(Tally kalman) {
        List<Tally> clouds = ranking.stream()
                .filter(tally -> tally.particles().isPresent())
                .sorted(Comparator.comparingInt(tally -> tally.particles().orElseThrow()))
                .toList();
        if (clouds.isEmpty() || Double.isNaN(results.measure(kalman).margin())) {
            return;
        }
        Optional<Tally> fewest = clouds.stream()
                .filter(cloud -> worstCase(results.difference(cloud, kalman)) <= allowance(kalman))
                .findFirst();
        Tally cloud = fewest.orElse(clouds.get(clouds.size() - 1));
        Figure gap = results.difference(cloud, kalman);
        String subject =
                "A cloud of " + Words.count(cloud.particles().orElseThrow(), "particle") + " (" + cloud.name() + ")";
        String target = kalman.name() + " to within " + tolerance() + cost(cloud, kalman);
        if (fewest.isPresent()) {
            String beats = " beats " + kalman.name() + " by " + size(gap, kalman) + cost(cloud, kalman);
            sentences.add(subject + (worstCase(gap) < 0 ? beats : " matches " + target) + "."
                    + (cloud == clouds.get(0) ? " No smaller one was tried." : " No smaller one was shown to match."));
        } else if (worstCase(gap) - 2 * gap.margin() > allowance(kalman)) {
            sentences.add(subject + ", the largest tried, does not match " + target + ".");
        } else if (isLarge(gap, kalman)) {
            sentences.add(subject + ", the largest tried, was not shown to match " + target + ".");
        } else {
            sentences.add(subject + " may match " + target + ", but it would take more data to tell.");
        }
    }

    // A few bad runs can make the standard error as large as the difference. The sign test is not moved by them.
    private String runByRun(Tally other, Tally best) {
        int worse = other.timesWorseThan(best);
        int better = best.timesWorseThan(other);
        boolean telling =
                BinomialDistribution.of(worse + better, 0.5).cumulativeProbability(Math.min(worse, better)) < ONE_TAIL;
        return telling
                ? ", though " + other.name() + " did " + (worse > better ? "worse" : "better") + " in "
                        + setting.outOfAll(Math.max(worse, better))
                : "";
    }

    private void measureAgainstFloor(Tally best) {
        results.oracle()
                .filter(oracle -> results.bound().isEmpty())
                .ifPresent(oracle -> sentences.add("An oracle that is told all about the world has an RMSE of "
                        + oracle.rmse() + ", and " + best.name() + " has "
                        + times(best.rmse().value() / oracle.rmse().value()) + " that."));
        results.bound().ifPresent(bound -> {
            Figure rmse = best.rmse();
            String opening = "The Cramer-Rao bound is " + Figures.of(bound, 4);
            if (Math.abs(rmse.value() - bound) <= rmse.margin()) {
                sentences.add(opening + ": " + best.name() + " is within the noise of it.");
            } else if (rmse.value() < bound) {
                sentences.add(opening + ". It holds on average, and these runs were easier than that.");
            } else if (bound > 0) {
                sentences.add(opening + ", and " + best.name() + " has " + times(rmse.value() / bound)
                        + " that."
                        + (setting.isLinear() ? "" : " The model is not linear, so perhaps no filter can reach it."));
            }
        });
    }

    private void warn(Tally tally) {
        String name = tally.name();
        tally.problem()
                .ifPresent(problem -> sentences.add(
                        tally.entrant.refusal != null
                                ? name + " cannot run this model: " + problem + "."
                                : name + " failed in " + setting.outOfAll(tally.failed())
                                        + ", which its figures leave out, so it is not ranked. It first failed "
                                        + problem + "."));
        List<String> faults = new ArrayList<>();
        if (tally.lost() > 0) {
            faults.add("lost the track in " + setting.outOfAll(tally.lost()));
        }
        if (tally.coverage() < OVERCONFIDENT) {
            faults.add(
                    "is overconfident: its 95% region holds " + Figures.percent(tally.coverage()) + " of the truths");
        } else if (tally.rmse().value() > 0
                && tally.nees() < CAUTIOUS_NEES * setting.scored().size()) {
            faults.add("claims more error than it has: its NEES is " + Figures.of(tally.nees(), 2) + ", not "
                    + setting.scored().size());
        }
        if (!faults.isEmpty()) {
            sentences.add(name + " " + String.join(", and ", faults) + ".");
        }
    }

    /** The most by which a filter could be the worse, given its difference from another. */
    private double worstCase(Figure gap) {
        return (setting.hasTruth() ? gap.value() : -gap.value()) + gap.margin();
    }

    private boolean isLarge(Figure gap, Tally reference) {
        return Math.abs(gap.value()) > LARGE * allowance(reference);
    }

    private double allowance(Tally reference) {
        return setting.hasTruth() ? MATCHING_SHARE * reference.rmse().value() : MATCHING_NATS;
    }

    private String tolerance() {
        return setting.hasTruth() ? Figures.percent(MATCHING_SHARE) : MATCHING_NATS + " nats a reading";
    }

    private String excess(Figure gap, Tally reference) {
        double share = gap.value() / reference.rmse().value();
        return share >= 1 && Double.isFinite(share) ? "a factor of " + Figures.of(1 + share, 2) : size(gap, reference);
    }

    private String size(Figure gap, Tally reference) {
        double base = reference.rmse().value();
        double scale = base > 0 ? 100 / base : 1;
        String text = new Figure(Math.abs(gap.value()) * scale, gap.error() * scale, Double.NaN).toString();
        return base > 0 ? text.replace(" +/-", "% +/-") + "%" : setting.hasTruth() ? text : text + " nats a reading";
    }

    private static String cost(Tally tally, Tally reference) {
        double ratio = tally.secondsPerStep() / reference.secondsPerStep();
        return Double.isNaN(ratio)
                ? ""
                : ", at " + (ratio < 1 ? "1/" + Figures.of(1 / ratio, 2) + " of" : Figures.of(ratio, 2) + " times")
                        + " the cost (" + Words.time(tally.secondsPerStep()) + " a step against "
                        + Words.time(reference.secondsPerStep()) + ")";
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2f times", ratio);
    }
}
