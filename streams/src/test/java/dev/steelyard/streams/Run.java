package dev.steelyard.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.steelyard.streams.internal.files.FileRun;
import dev.steelyard.streams.internal.files.Summary;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.output.EstimateJson;
import dev.steelyard.streams.internal.output.Records;
import dev.steelyard.streams.internal.output.Sink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;

/** A job's output for some rows, as JSON. In jobs and rows, ¶ ends a line. */
record Run(List<JsonNode> estimates, List<JsonNode> rejects, JsonNode summary) {
    static final ObjectMapper JSON = new ObjectMapper();

    /** A level x that drifts with variance 1 a second, read as y with variance 1. */
    static String level(String input) {
        return "input: {" + input + "}\n" + """
                motion: {type: random-walk, states: x, q: 1}
                sensors: {s: {type: direct, fields: y, sd: 1}}
                """;
    }

    static Run of(String job, String rows) throws IOException {
        return of(job, rows.replace('¶', '\n').getBytes(UTF_8));
    }

    static Run of(String job, byte[] rows) throws IOException {
        return of(job, rows, run -> run);
    }

    static Run forecasting(String job, String rows, int steps, double every) throws IOException {
        return of(job, rows.replace('¶', '\n').getBytes(UTF_8), run -> run.forecasting(steps, every));
    }

    private static Run of(String job, byte[] rows, UnaryOperator<FileRun> options) throws IOException {
        var estimates = new ByteArrayOutputStream();
        var rejects = new ByteArrayOutputStream();
        Summary summary = options.apply(new FileRun(
                        Plan.of(Job.parse(job.replace('¶', '\n'))),
                        EstimateJson.lines(estimates),
                        Sink.jsonLines(rejects, Records::write)))
                .over("rows", new ByteArrayInputStream(rows));
        return new Run(lines(estimates), lines(rejects), JSON.valueToTree(summary.fields()));
    }

    static List<JsonNode> lines(ByteArrayOutputStream bytes) throws IOException {
        return JSON.readerFor(JsonNode.class)
                .<JsonNode>readValues(bytes.toByteArray())
                .readAll();
    }

    /** A number in the last estimate; NaN if it is not there. */
    double last(String pointer) {
        return estimates.get(estimates.size() - 1).at(pointer).asDouble(Double.NaN);
    }

    List<String> column(String pointer) {
        return estimates.stream().map(each -> each.at(pointer).asText()).toList();
    }

    String warnings() {
        return summary.get("warnings").toString();
    }
}
