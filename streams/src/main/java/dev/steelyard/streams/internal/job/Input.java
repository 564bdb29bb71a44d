package dev.steelyard.streams.internal.job;

import dev.steelyard.streams.internal.rows.Clock;
import dev.steelyard.streams.internal.rows.DecimalMark;
import dev.steelyard.streams.internal.rows.Envelope;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Fields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a job reads its rows.
 *
 * @param window how many seconds late a row may be and still be put in its place; 0 if late rows are refused
 * @param expire the gap, in seconds, after which a key starts afresh
 * @param ahead how many seconds a row's time may be ahead of its Kafka record's timestamp
 * @param where the text that each of these fields must have
 * @param truth the field that holds each state's true value
 */
public record Input(
        List<Field> key,
        @Nullable Field time,
        Clock clock,
        DecimalMark.Setting decimal,
        boolean dropsRepeats,
        double window,
        double expire,
        double ahead,
        @Nullable Field sensor,
        Map<Field, String> where,
        Map<String, Field> truth) {

    static Input read(Setting input, Fields fields, List<String> states) {
        input.allow("key time timeUnit timeFormat decimal late window expire repeats ahead sensor where truth");
        Setting key = input.get("key");
        Setting time = input.get("time");
        Setting sensor = input.get("sensor");
        Setting repeats = input.get("repeats");

        Map<Field, String> where = new LinkedHashMap<>();
        input.get("where").entries().forEach((field, value) -> where.put(fields.label(field), value.text()));
        Map<String, Field> truth = new LinkedHashMap<>();
        input.get("truth")
                .allow(states)
                .entries()
                .forEach((state, field) -> truth.put(state, fields.number(field.text())));
        return new Input(
                key.isPresent() ? key.texts().stream().map(fields::label).toList() : List.of(),
                time.isPresent() ? fields.number(time.text()) : null,
                clock(input),
                input.get("decimal")
                        .change(
                                DecimalMark.Setting.UNSAID,
                                (unsaid, mark) -> mark.constant(DecimalMark.Setting.choices())),
                repeats.isPresent() && repeats.choice(List.of("keep", "drop")).equals("drop"),
                window(input),
                input.get("expire").change(Double.POSITIVE_INFINITY, (never, seconds) -> seconds.positive()),
                input.get("ahead").change(Double.POSITIVE_INFINITY, (any, seconds) -> seconds.nonNegative()),
                sensor.isPresent() ? fields.label(sensor.text()) : null,
                where,
                truth);
    }

    private static double window(Setting input) {
        boolean rewinds = input.get("late")
                .change(
                        false,
                        (no, late) -> late.choice(List.of("reject", "rewind")).equals("rewind"));
        if (!rewinds && input.get("window").isPresent()) {
            throw input.get("window").error("needs late: rewind");
        }
        if (rewinds && !input.get("window").isPresent()) {
            throw input.get("late").error("rewind needs input.window: how many seconds late a row may be");
        }
        return rewinds ? input.get("window").positive() : 0;
    }

    private static Clock clock(Setting input) {
        Setting time = input.get("time");
        String given = input.oneOf("timeUnit", "timeFormat").orElse(null);
        if (given == null) {
            boolean stamped = time.isPresent() && time.text().equals(Envelope.TIMESTAMP);
            return Clock.inUnits(stamped ? 3 : 0);
        }
        Setting setting = input.get(given);
        if (!time.isPresent()) {
            throw setting.error("needs input.time, the field that it describes");
        }
        List<String> units = List.of("s", "ms", "us", "ns");
        return given.equals("timeUnit")
                ? Clock.inUnits(3 * units.indexOf(setting.choice(units)))
                : setting.blame(() -> Clock.inFormat(setting.text()));
    }
}
