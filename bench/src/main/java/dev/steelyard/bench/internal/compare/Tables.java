package dev.steelyard.bench.internal.compare;

import dev.steelyard.bench.Figure;
import dev.steelyard.bench.Score;
import dev.steelyard.bench.Standings;
import dev.steelyard.bench.internal.tracks.Words;
import dev.steelyard.filters.internal.Figures;
import dev.steelyard.streams.internal.output.Csv;
import dev.steelyard.streams.internal.output.Json;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.rows.Numbers;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results as text for people, and as records for programs. */
public final class Tables {
    private static final String NONE = "-";
    private static final List<String> COLUMNS = List.of(
            "name",
            "rmse",
            "rmseError",
            "nees",
            "coverage",
            "logScore",
            "logScoreError",
            "nis",
            "lost",
            "failed",
            "secondsPerStep",
            "particles",
            "problem");

    private final Results results;
    private final Setting setting;

    /** The forms in which results can be written. */
    public enum Format {
        TEXT,
        MARKDOWN,
        CSV,
        JSONL;

        /** The form that a file's name suggests. */
        public static Format of(String file) {
            return file.endsWith(".csv")
                    ? CSV
                    : file.endsWith(".jsonl") ? JSONL : file.endsWith(".md") ? MARKDOWN : TEXT;
        }

        /** Whether it holds the figures alone, without the verdict. */
        public boolean isBare() {
            return this == CSV || this == JSONL;
        }
    }

    /** Of what a comparison returned. */
    public Tables(Standings standings) {
        results = (Results) standings;
        setting = results.setting;
    }

    /** Writes the results in one form. */
    public void write(Format format, OutputStream out) throws IOException {
        if (!format.isBare()) {
            out.write(((format == Format.TEXT ? text() : markdown()) + "\n").getBytes(StandardCharsets.UTF_8));
            return;
        }
        Sink<Map<String, Object>> sink = format == Format.JSONL
                ? Sink.jsonLines(out, Json::write)
                : new Csv<>(
                        out,
                        COLUMNS,
                        row -> COLUMNS.stream().map(name -> cell(row.get(name))).toList());
        for (Score score : results.scores()) {
            sink.write(fields(score));
        }
        sink.flush();
    }

    /** Writes the rows of the file that no filter was given. */
    public void writeRejections(Sink<Verdict.Rejection> sink) throws IOException {
        for (Verdict.Rejection rejection : setting.rejections()) {
            sink.write(rejection);
        }
        sink.flush();
    }

    /** The verdict and the notes. */
    public List<String> prose() {
        return Stream.concat(
                        results.verdict().stream(), results.notes().stream().map(note -> "Note: " + note))
                .toList();
    }

    /** All of it, as JSON has it. */
    public Map<String, Object> summary() {
        Map<String, Object> summary = new LinkedHashMap<>(results.files);
        summary.put("data", setting.description());
        summary.put("tracks", setting.tracks());
        summary.put("rejected", setting.rejections().size());
        summary.put("scored", setting.scored());
        summary.put("filters", results.scores().stream().map(Tables::fields).toList());
        summary.put("differences", differences());
        results.bound().ifPresent(bound -> summary.put("bound", bound));
        results.oracle().ifPresent(oracle -> summary.put("oracle", fields(oracle)));
        summary.put("lostBeyond", setting.lostBeyond());
        summary.put("verdict", results.verdict());
        summary.put("notes", results.notes());
        return summary;
    }

    String text() {
        return String.join(
                "\n\n",
                results.heading(),
                Figures.table(cells()).stream().map(String::stripTrailing).collect(Collectors.joining("\n")),
                legend(),
                String.join("\n", prose()));
    }

    /** A heading, and a row for each filter. */
    List<List<String>> cells() {
        Map<String, Function<Tally, String>> columns = new LinkedHashMap<>();
        if (setting.hasTruth()) {
            columns.put("RMSE", tally -> shown(tally.rmse()));
            columns.put("less the best", this::gap);
            columns.put("NEES", tally -> shown(tally.nees()));
            columns.put("coverage", tally -> percent(tally.coverage()));
            columns.put("log score", tally -> shown(tally.logScore()));
            columns.put("lost", tally -> Integer.toString(tally.lost()));
        } else {
            columns.put("log score", tally -> shown(tally.logScore()));
            columns.put("less the best", this::gap);
            columns.put("NIS", tally -> shown(tally.nis()));
        }
        if (results.tallies.stream().anyMatch(tally -> tally.seconds > 0)) {
            columns.put("a step", tally -> tally.seconds > 0 ? Words.time(tally.seconds) : NONE);
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("filter", columns.keySet().stream()));
        Stream.concat(results.tallies.stream(), Stream.ofNullable(results.oracle))
                .forEach(tally -> rows.add(row(
                        label(tally),
                        columns.values().stream().map(column -> tally.finishedAny() ? column.apply(tally) : NONE))));
        results.bound()
                .ifPresent(bound -> rows.add(row(
                        "(Cramer-Rao bound)",
                        columns.keySet().stream().map(name -> name.equals("RMSE") ? Figures.of(bound, 4) : NONE))));
        return rows;
    }

    String legend() {
        return "+/- is one standard error. Differences are paired, and ~ marks one that is within the noise."
                + (Double.isNaN(setting.lostBeyond())
                        ? ""
                        : "\nA lost track is over " + Figures.of(setting.lostBeyond(), 3)
                                + " from the truth at each of its last " + Lap.ENDING + " steps.");
    }

    private String markdown() {
        return String.join(
                        "\n\n",
                        results.heading(),
                        markdown(cells()),
                        legend(),
                        prose().stream().map(line -> "- " + line).collect(Collectors.joining("\n")))
                .replace("+/-", "±");
    }

    /** A table in Markdown, whose first row is its heading. */
    public static String markdown(List<List<String>> rows) {
        List<List<String>> ruled = new ArrayList<>(rows);
        ruled.add(1, Collections.nCopies(rows.get(0).size(), "---"));
        return ruled.stream()
                .map(row -> row.stream()
                        .map(cell -> cell.replace("|", "\\|").replace("+/-", "±"))
                        .collect(Collectors.joining(" | ", "| ", " |")))
                .collect(Collectors.joining("\n"));
    }

    private static String label(Tally tally) {
        if (tally.entrant.isOracle) {
            return "(oracle)";
        }
        return tally.name()
                + (tally.entrant.refusal != null
                        ? " (cannot run)"
                        : tally.failed() > 0 ? " (" + tally.failed() + " failed)" : "");
    }

    private String gap(Tally tally) {
        Tally best = results.best().orElse(null);
        if (best == null || tally.entrant.isOracle) {
            return NONE;
        }
        Gap gap = results.gap(tally, best);
        if (tally == best || gap.isRounding()) {
            return tally == best ? "best" : "same";
        }
        return (gap.isWithinNoise() && Double.isFinite(gap.figure.value()) ? "~ " : "") + shown(gap.figure);
    }

    private List<Map<String, Object>> differences() {
        List<Map<String, Object>> pairs = new ArrayList<>();
        List<Tally> scored = results.tallies.stream().filter(Tally::finishedAny).toList();
        for (int i = 0; i < scored.size(); i++) {
            for (Tally other : scored.subList(0, i)) {
                Tally one = scored.get(i);
                Map<String, Object> pair = new LinkedHashMap<>();
                pair.put("filter", one.name());
                pair.put("less", other.name());
                put(pair, "rmse", one.rmseMinus(other));
                put(pair, "logScore", one.logScoreMinus(other));
                pair.put("withinNoise", results.gap(one, other).isWithinNoise());
                pairs.add(pair);
            }
        }
        return pairs;
    }

    private static Map<String, Object> fields(Score score) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", score.name());
        put(fields, "rmse", score.rmse());
        fields.put("nees", score.nees());
        fields.put("coverage", score.coverage());
        put(fields, "logScore", score.logScore());
        fields.put("nis", score.nis());
        fields.put("lost", Double.isNaN(score.rmse().value()) ? (Object) Double.NaN : (Object) score.lost());
        fields.put("failed", score.failed());
        fields.put("secondsPerStep", score.secondsPerStep());
        score.particles().ifPresent(particles -> fields.put("particles", particles));
        score.problem().ifPresent(problem -> fields.put("problem", problem));
        return fields;
    }

    private static void put(Map<String, Object> fields, String name, Figure figure) {
        fields.put(name, figure.value());
        fields.put(name + "Error", figure.error());
    }

    private static String cell(@Nullable Object value) {
        return value instanceof Double number ? Numbers.text(number) : Objects.toString(value, "");
    }

    private static List<String> row(String first, Stream<String> others) {
        return Stream.concat(Stream.of(first), others).toList();
    }

    private static String shown(Figure figure) {
        return Double.isNaN(figure.value()) ? NONE : figure.toString();
    }

    private static String shown(double value) {
        if (Double.isNaN(value)) {
            return NONE;
        }
        return value < 1e5 ? String.format(Locale.ROOT, value < 100 ? "%.2f" : "%.0f", value) : "over 1e5";
    }

    private static String percent(double share) {
        return Double.isNaN(share) ? NONE : String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
