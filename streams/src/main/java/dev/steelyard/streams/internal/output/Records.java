package dev.steelyard.streams.internal.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.steelyard.filters.Explanation;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Result;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/** The JSON records of estimates, which are the same in a file and on Kafka, and of a file's rows and rejections. */
public final class Records {

    private Records() {}

    public static void write(JsonGenerator json, Estimate estimate) throws IOException {
        Result result = estimate.result();
        json.writeStartObject();
        if (!estimate.key().isEmpty()) {
            json.writeStringField("key", estimate.key());
        }
        writeTime(json, "time", estimate.time(), estimate.timeIsText());
        writeTime(json, "stateTime", estimate.stateTime(), estimate.timeIsText());
        json.writeStringField("status", result.status);
        json.writeObjectFieldStart("state");
        for (int i = 0; i < result.mean.length; i++) {
            Json.field(json, result.states.get(i), result.mean[i]);
        }
        json.writeEndObject();
        writeCovariance(json, result.covariance);
        for (Map.Entry<String, Object> extra : result.extras.entrySet()) {
            Json.field(json, extra.getKey(), extra.getValue());
        }
        Json.field(json, result.isScore ? "score" : "logLikelihood", result.logLikelihood);
        writeSensors(json, result);
        if (!result.warnings.isEmpty()) {
            Json.field(json, "warnings", result.warnings);
        }
        json.writeEndObject();
    }

    public static void write(JsonGenerator json, Verdict.Rejection rejection) throws IOException {
        json.writeStartObject();
        json.writeNumberField("line", rejection.row().line());
        json.writeStringField("status", rejection.status());
        json.writeStringField("cause", rejection.cause());
        json.writeStringField("row", rejection.row().raw());
        json.writeEndObject();
    }

    /** A row of cells as an object. Labels stay text, other numbers keep their digits, and an empty cell is null. */
    public static void write(JsonGenerator json, Map<String, String> cells, Set<String> labels) throws IOException {
        json.writeStartObject();
        for (Map.Entry<String, String> cell : cells.entrySet()) {
            json.writeFieldName(cell.getKey());
            if (cell.getValue().isEmpty()) {
                json.writeNull();
            } else if (labels.contains(cell.getKey())) {
                json.writeString(cell.getValue());
            } else {
                Json.numberOrText(json, cell.getValue());
            }
        }
        json.writeEndObject();
    }

    private static void writeCovariance(JsonGenerator json, double[][] covariance) throws IOException {
        json.writeArrayFieldStart("covariance");
        for (double[] row : covariance) {
            json.writeStartArray();
            for (double entry : row) {
                if (Double.isFinite(entry)) {
                    json.writeRawValue(Recurring.text(entry));
                } else {
                    json.writeNull();
                }
            }
            json.writeEndArray();
        }
        json.writeEndArray();
    }

    private static void writeTime(JsonGenerator json, String name, String time, boolean isText) throws IOException {
        if (isText && !time.isEmpty()) {
            json.writeStringField(name, time);
        } else if (!time.isEmpty()) {
            json.writeFieldName(name);
            Json.numberOrText(json, time);
        }
    }

    private static void writeSensors(JsonGenerator json, Result result) throws IOException {
        json.writeObjectFieldStart("sensors");
        for (Update update : result.updates) {
            json.writeObjectFieldStart(update.sensor().name());
            Json.field(json, "innovation", update.innovation());
            Json.field(json, "nis", update.nis());
            json.writeNumberField("dof", update.dof());
            Json.field(json, "pValue", update.pValue());
            writeRobustness(json, update);
            for (Explanation explanation : result.explanations) {
                if (explanation.update().sensor().equals(update.sensor())) {
                    writeExplanation(json, explanation);
                }
            }
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    // Each is written only where it differs from ordinary Bayes.
    private static void writeRobustness(JsonGenerator json, Update update) throws IOException {
        if (update.status() == Status.GATED) {
            json.writeBooleanField("gated", true);
        } else if (update.weight() != 1) {
            Json.field(json, "weight", update.weight());
        }
        if (update.eta() != 1) {
            Json.field(json, "eta", update.eta());
        }
        if (update.isTakeover()) {
            json.writeBooleanField("takeover", true);
        }
    }

    private static void writeExplanation(JsonGenerator json, Explanation explanation) throws IOException {
        Json.field(json, "prediction", explanation.prediction());
        Json.field(json, "reading", explanation.reading());
        Json.field(json, "posterior", explanation.posterior());
        Json.field(json, "estimate", explanation.estimate());
        Json.field(json, "priorWeight", explanation.priorWeight());
        Json.field(json, "readingWeight", explanation.readingWeight());
        Json.field(json, "priorSampleSize", explanation.priorSampleSize());
        Json.field(json, "informationGain", explanation.informationGain());
        Json.field(json, "shares", explanation.shares());
        Json.field(json, "conflict", explanation.isConflict());
    }
}
