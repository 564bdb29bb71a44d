package dev.steelyard.jobs.definition;

import dev.steelyard.filters.Method;
import dev.steelyard.jobs.input.Field;
import dev.steelyard.jobs.input.Fields;
import dev.steelyard.jobs.input.RecordOrigin;
import dev.steelyard.jobs.input.Row;
import dev.steelyard.models.Model;
import dev.steelyard.models.Sensor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A job, ready to run: how to read its rows, and what to infer from them.
 *
 * @param targets null unless the rows are detections of many targets
 * @param document what it was read from, unless it was made in Java
 */
public record JobDefinition(
        Fields fields,
        List<Input> inputs,
        Inference inference,
        @Nullable TargetsDefinition targets,
        List<AlertRule> alerts,
        @Nullable JobDocument document) {
    /**
     * The job of a model and a method, with no file. A row's key and time are its record's. Its fields are named
     * SENSOR.COMPONENT, and control0, control1 and so on.
     */
    public static JobDefinition of(Model model, Method method) {
        Fields fields = new Fields();
        List<SensorFields> sensors = new ArrayList<>();
        for (Sensor sensor : model.sensors()) {
            Stream<String> names = sensor.components().stream().map(component -> sensor.name() + "." + component);
            sensors.add(new SensorFields(sensor, names.map(fields::reading).toList()));
        }
        List<Field> controls = IntStream.range(0, model.motion().controls())
                .mapToObj(i -> fields.number("control" + i))
                .toList();
        FilterDefinition filter = new FilterDefinition(
                model,
                model,
                method,
                method.name(),
                sensors,
                controls,
                List.of(),
                null,
                Map.of(),
                SeriesStructure.NONE,
                model.warnings());
        return new JobDefinition(fields, InputReader.defaults(fields, filter), filter, null, List.of(), null);
    }

    /** The same job with other settings for its targets. */
    public JobDefinition withTargets(TargetsDefinition other) {
        return new JobDefinition(fields, inputs, inference, other, alerts, document);
    }

    /** The same job for a command that raises none. */
    public JobDefinition withoutAlerts() {
        return new JobDefinition(fields, inputs, inference, targets, List.of(), document);
    }

    /** Its alerts of one kind. */
    public <T extends AlertRule> List<T> alerts(Class<T> kind) {
        return alerts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** A checksum of the job's text that is the same in every JVM; 0 if it has none. */
    public int fingerprint() {
        CRC32 checksum = new CRC32();
        checksum.update((document == null ? "" : document.text()).getBytes(StandardCharsets.UTF_8));
        return (int) checksum.getValue();
    }

    /** The fields that live records should have: all but the truth and a Kafka record's own. */
    public List<Field> expectedFields() {
        return fields.all().stream()
                .filter(field ->
                        !field.name().startsWith("$") && !input().truth().containsValue(field))
                .toList();
    }

    /** The names that its equations take from a row. */
    public Stream<EquationField> equationFields() {
        return inference instanceof FilterDefinition filter
                ? Stream.concat(
                        filter.motionFields().stream(),
                        filter.sensors().stream().flatMap(sensor -> sensor.inputs().stream()))
                : Stream.of();
    }

    /** The first input, which also has the settings that all share. */
    public Input input() {
        return inputs.get(0);
    }

    /** The input that a row belongs to: the only one, or that of its topic. */
    public Input inputOf(Row row) {
        return inputs.size() == 1 ? input() : inputOf(row.label(fields.named(RecordOrigin.TOPIC)));
    }

    /** The only input, or that of a topic. */
    public Input inputOf(String topic) {
        if (inputs.size() == 1) {
            return input();
        }
        for (Input input : inputs) {
            if (input.topic().equals(topic)) {
                return input;
            }
        }
        throw new IllegalArgumentException(
                RecordOrigin.TOPIC + " is " + Row.quote(topic) + ", but the job's topics are "
                        + inputs.stream().map(Input::topic).toList());
    }

    /** The filter, for something that a pair cannot do. */
    public FilterDefinition filter() {
        if (!(inference instanceof FilterDefinition filter)) {
            throw new DefinitionException(
                    "this needs a job with a motion and sensors. A pair job can be run, explained and streamed");
        }
        return filter;
    }

    public Model model() {
        return filter().model();
    }

    public Method method() {
        return filter().method();
    }

    public List<String> states() {
        return inference.states();
    }

    public boolean hasLatLon() {
        return inference instanceof FilterDefinition filter
                && filter.sensors().stream().anyMatch(SensorFields::latLon);
    }

    /** Whether the first two states are a position in a plane. */
    public boolean hasPositions() {
        List<String> states = states();
        return states.size() >= 2
                && (hasLatLon()
                        || List.of(List.of("x", "y"), List.of("east", "north")).contains(states.subList(0, 2))
                        || states.containsAll(List.of(states.get(0) + "_rate", states.get(1) + "_rate")));
    }

    /** What is legal in the job, but probably unintended. */
    public List<String> warnings() {
        return inference instanceof FilterDefinition filter
                ? Stream.concat(
                                filter.warnings().stream(),
                                AlertReader.warnings(filter, alerts(AlertRule.When.class).stream()))
                        .toList()
                : List.of();
    }
}
