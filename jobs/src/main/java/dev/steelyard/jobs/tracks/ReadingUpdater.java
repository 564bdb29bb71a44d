package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Explanation;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.NormalScores;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.jobs.definition.AlertRule;
import dev.steelyard.jobs.definition.FilterDefinition;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.Reading;
import java.util.LinkedHashMap;

/** Updates a belief with one sensor's reading, and adds what that did to its row's result. */
final class ReadingUpdater {
    private final FilterDefinition definition;
    private final Filter filter;
    private final boolean keepsReadings;
    private final boolean hasLikelihood;
    private final boolean testsChange;

    ReadingUpdater(JobDefinition job, Filter filter, boolean keepsReadings) {
        this.filter = filter;
        this.keepsReadings = keepsReadings;
        definition = job.filter();
        hasLikelihood = filter.hasLikelihood();
        testsChange = !job.alerts(AlertRule.Change.class).isEmpty();
    }

    void apply(Belief belief, Reading reading, boolean explain, RowResult result) {
        Explanation explanation = explain && reading.sensor() instanceof GaussianSensor && reading.hasValue()
                ? filter.explain(belief, reading)
                : null;
        if (testsChange) {
            score(belief, reading, result);
        }
        Status status = filter.observe(belief, reading);
        if (keepsReadings) {
            result.readings.add(reading.copy());
        }
        if (status == Status.PREDICTED) {
            return;
        }
        Update update = filter.lastUpdate();
        result.updates.add(update);
        boolean isLog = hasLikelihood
                && definition
                        .sensors()
                        .get(definition.model().indexOf(reading.sensor()))
                        .logarithmic();
        result.logLikelihood += update.logLikelihood() + (isLog ? Logarithms.jacobian(reading, update) : 0);
        result.status = status == Status.UPDATED || result.status.equals("updated") ? "updated" : "gated";
        update.warning().ifPresent(result.warnings::add);
        if (!reading.sensor().angles().isEmpty()) {
            Degrees.warningOf(reading).ifPresent(result.warnings::add);
        }
        if (explanation != null) {
            result.explanations.add(explanation);
        } else if (explain) {
            result.notes.add(update + ". Its noise is not Gaussian, so its update is no weighted average.");
        }
    }

    // A Gaussian sensor's scores are its innovations.
    private void score(Belief belief, Reading reading, RowResult result) {
        if (reading.sensor() instanceof GaussianSensor || !reading.hasValue()) {
            return;
        }
        try {
            result.scores = new LinkedHashMap<>(result.scores);
            result.scores.put(reading.sensor().name(), NormalScores.of(filter, belief, reading));
        } catch (IllegalArgumentException e) {
            result.warnings.add("No alert can see a change in a sensor: " + e.getMessage() + ".");
        }
    }
}
