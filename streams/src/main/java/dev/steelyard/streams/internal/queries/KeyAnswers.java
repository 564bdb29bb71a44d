package dev.steelyard.streams.internal.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steelyard.jobs.definition.AlertRule;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.output.AlertOutput;
import dev.steelyard.jobs.output.EstimateJson;
import dev.steelyard.jobs.output.Json;
import dev.steelyard.jobs.tracks.Event;
import dev.steelyard.jobs.tracks.KeyAlerts;
import dev.steelyard.jobs.tracks.RowEstimate;
import dev.steelyard.jobs.tracks.StoredKey;
import dev.steelyard.jobs.tracks.StoredKeyReader;
import dev.steelyard.streams.http.Refusal;
import dev.steelyard.streams.internal.topology.RecentRows;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The JSON that answers a question about a key's stored bytes. For one thread at a time. */
final class KeyAnswers {
    private final boolean hasTargets;
    private final List<String> rules;
    private final StoredKeyReader reader;
    private final EstimateJson estimates = new EstimateJson();

    KeyAnswers(JobDefinition job) {
        hasTargets = job.targets() != null;
        rules = job.alerts().stream().map(AlertRule::name).toList();
        reader = new StoredKeyReader(job);
    }

    byte[] estimate(String key, byte[] saved) {
        return json(reader.open(key, saved));
    }

    byte[] forecast(String key, byte[] saved, String at) {
        StoredKey stored = reader.open(key, saved);
        try {
            return json(stored.forecast(at));
        } catch (IllegalArgumentException e) {
            throw new Refusal(400, String.valueOf(e.getMessage()));
        }
    }

    /** The estimate, and its update in words. */
    byte[] explained(String key, byte[] saved, RecentRows.@Nullable Step step) {
        StoredKey stored = reader.open(key, saved);
        RowEstimate replayed = step == null ? null : reader.explain(step.before(), step.event());
        String text = hasTargets
                ? UpdateText.ofScene(stored)
                : UpdateText.of(replayed != null ? replayed : stored.estimates().get(0));
        if (replayed != null) {
            replayed.result().dropExplanations();
        }
        // The store may not yet have the row that was replayed.
        byte[] estimate = replayed == null ? json(stored) : estimates.of(replayed);
        return Json.bytes(json -> {
            json.writeStartObject();
            json.writeFieldName("estimate");
            json.writeRawValue(new String(estimate, UTF_8));
            json.writeStringField("explanation", text);
            json.writeEndObject();
        });
    }

    /** Those that stand, with commas between them. One whose rule is gone stays stored until its key's next row. */
    byte[] alerts(String key, byte[] saved) {
        return KeyAlerts.in(saved).standing(key).stream()
                .filter(alert -> rules.contains(alert.name()))
                .map(alert -> new String(AlertOutput.json(alert), UTF_8))
                .collect(Collectors.joining(","))
                .getBytes(UTF_8);
    }

    private byte[] json(StoredKey stored) {
        if (!hasTargets) {
            return estimates.of(stored.estimates().get(0));
        }
        Event heading = stored.heading();
        return Json.bytes(json -> {
            json.writeStartObject();
            json.writeStringField("key", heading.key());
            Json.writeTime(json, heading.timeText(), heading.timeIsText());
            json.writeStringField("status", stored.isForecast() ? "forecast" : "scanned");
            json.writeArrayFieldStart("tracks");
            for (RowEstimate track : stored.estimates()) {
                json.writeRawValue(new String(estimates.of(track), UTF_8));
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }
}
