package dev.steelyard.filters;

import dev.steelyard.filters.internal.Figures;
import java.util.ArrayList;
import java.util.List;

/** Tells why a reading that was used counted for more or less than under ordinary Bayes. */
final class Reasons {
    private static final double NOTICEABLE = 1.1;

    private final Explanation explanation;
    private final Update update;
    private final List<String> lines = new ArrayList<>();

    Reasons(Explanation explanation) {
        this.explanation = explanation;
        update = explanation.update();
    }

    List<String> lines() {
        loss();
        if (update.eta() != 1 || explanation.trust.rule() != null) {
            lines.add("The learning rate (eta) is " + Figures.of(update.eta(), 3)
                    + (explanation.trust.rule() == null ? "" : ", which has lately predicted best")
                    + ": every reading's precision is multiplied by that.");
        }
        if (update.priorScale > NOTICEABLE) {
            lines.add("The prediction gave way: its heavy tails let its variance grow "
                    + Figures.of(update.priorScale, 2) + "-fold to meet the reading.");
        }
        shadow();
        if (!explanation.balance.isAverage() && Double.isNaN(update.ordinary) && !update.isTakeover()) {
            lines.add("This update is no exact weighted average: the weights are those of the nearest one.");
        }
        return lines;
    }

    private void loss() {
        if (!Double.isNaN(update.ordinary)) {
            lines.add(
                    "The chance that it is an ordinary reading, not an outlier, is " + Figures.percent(update.ordinary)
                            + (update.ordinary < 0.5 ? "." : "; the weights are those of an ordinary one."));
        } else if (update.weight < 1 / NOTICEABLE || update.weight > NOTICEABLE) {
            lines.add("The loss let it count as " + Figures.of(update.weight, 2) + " of a reading, given its distance"
                    + " from the prediction: " + Figures.of(Math.sqrt(update.nis()), 2) + " standard deviations.");
        }
    }

    private void shadow() {
        if (update.isTakeover()) {
            lines.add("They all surprised the filter but agree with each other, so the shadow track that followed them"
                    + " took over.");
        } else if (update.shadowReadings > 0) {
            lines.add("A shadow track follows it in case it is true, and will take over if the next readings agree ("
                    + update.shadowReadings + " of " + explanation.trust.patience() + " so far).");
        }
    }
}
