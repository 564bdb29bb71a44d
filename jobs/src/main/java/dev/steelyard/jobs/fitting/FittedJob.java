package dev.steelyard.jobs.fitting;

import dev.steelyard.filters.format.NumberText;
import dev.steelyard.jobs.definition.JobDocument;
import dev.steelyard.streams.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job with its parameters or its noise fitted.
 *
 * @param job the job with the estimates as they are printed
 * @param method the name of the way in which it was fitted
 * @param logLikelihood that of the readings that were used, under that job; NaN after sampling
 * @param parameters for each setting, its figures by name
 * @param draws those of a method that samples
 */
public record FittedJob(
        Job job,
        String method,
        double logLikelihood,
        Map<String, Map<String, Double>> parameters,
        @Nullable JobDraws draws,
        List<String> warnings) {
    static final int ALL_DIGITS = 17;

    private static final Map<String, String> HEADINGS =
            Map.of("standardError", "standard error", "low", "2.5%", "high", "97.5%", "ess", "ESS", "rHat", "R-hat");

    /** The job's own text, with the estimates in place of the starting values. */
    public String text() {
        return document().text();
    }

    /** Akaike's information criterion: twice the number of fitted parameters, less twice the log-likelihood. */
    public double aic() {
        return 2 * parameters.size() - 2 * logLikelihood;
    }

    /** The summary for programs. */
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("method", method);
        if (!Double.isNaN(logLikelihood)) {
            fields.put("logLikelihood", logLikelihood);
            fields.put("aic", aic());
        }
        if (draws != null) {
            fields.putAll(draws.fields());
        }
        fields.put("parameters", parameters);
        fields.put("warnings", warnings);
        return fields;
    }

    /** The parameters' figures for people, under a row of headings. */
    public List<List<String>> table() {
        List<List<String>> rows = new ArrayList<>();
        Stream<String> headings =
                parameters.values().iterator().next().keySet().stream().map(key -> HEADINGS.getOrDefault(key, key));
        rows.add(Stream.concat(Stream.of("setting"), headings).toList());
        parameters.forEach((name, figures) -> rows.add(Stream.concat(
                        Stream.of(name), figures.entrySet().stream().map(figure -> cell(figure, digits(figures))))
                .toList()));
        return rows;
    }

    /** The summary for people. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(NumberText.table(table()));
        if (document().fitsUnits()) {
            lines.add("These figures are in radians, metres and seconds. The fitted job keeps its own units.");
        }
        if (draws != null) {
            lines.addAll(draws.lines());
        }
        if (!Double.isNaN(logLikelihood)) {
            lines.add("Log-likelihood " + NumberText.of(logLikelihood, 10) + ", AIC " + NumberText.of(aic(), 10) + ".");
        }
        warnings.forEach(warning -> lines.add("Warning: " + warning));
        return lines;
    }

    /** The significant digits that an estimate needs: six, or more if its uncertainty lies beyond the fourth. */
    static int digits(Map<String, Double> figures) {
        double width = figures.getOrDefault("high", Double.NaN) - figures.getOrDefault("low", Double.NaN);
        double ratio = figures.getOrDefault("estimate", Double.NaN) / figures.getOrDefault("standardError", width / 4);
        return Math.abs(ratio) > 1e4 ? (int) Math.min(ALL_DIGITS, 3 + Math.log10(Math.abs(ratio))) : 6;
    }

    private JobDocument document() {
        return Objects.requireNonNull(job.definition().document());
    }

    private static String cell(Map.Entry<String, Double> figure, int estimateDigits) {
        int digits = switch (figure.getKey()) {
            case "start", "estimate" -> estimateDigits;
            case "mean", "low", "high" -> estimateDigits - 2;
            default -> 4;
        };
        return figure.getValue().isNaN() ? "-" : NumberText.of(figure.getValue(), digits);
    }
}
