package dev.steelyard.jobs.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steelyard.filters.format.NumberText;
import dev.steelyard.filters.targets.TargetOptions;
import dev.steelyard.filters.targets.TargetTracker;
import dev.steelyard.jobs.input.Fields;
import dev.steelyard.models.Model;
import dev.steelyard.models.numerics.UnitValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/**
 * A job's text, parsed once. It builds the job, or its model alone, as it stands or with other numbers.
 *
 * @param source what errors call the text
 * @param loader where the user's own classes are
 * @param filterType the type to use in place of the job's own, if any
 * @param parameters the model's, in order, with the values that the text gives them
 */
public record JobDocument(
        String source,
        String text,
        Setting root,
        ClassLoader loader,
        @Nullable String filterType,
        List<JobParameter> parameters) {
    /** Parses a UTF-8 file. */
    public static JobDocument read(Path file, ClassLoader loader) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            byte[] content = bytes.readNBytes(JobYaml.LONGEST + 1);
            if (content.length > JobYaml.LONGEST) {
                throw new DefinitionException(
                        file + " is too large for a job: the limit is " + JobYaml.LONGEST + " bytes");
            }
            return parse(file.toString(), new String(content, UTF_8), loader);
        }
    }

    /** Parses YAML or JSON. Only the syntax and the parameters are checked. */
    public static JobDocument parse(String source, String text, ClassLoader loader) {
        Setting root = Setting.root(source, loader, JobYaml.compose(source, text));
        List<JobParameter> parameters = JobParameter.readAll(root).stream()
                .filter(each -> each.role() == JobParameter.Role.ONLINE || !AlertReader.aloneUse(root, each.name()))
                .toList();
        return new JobDocument(source, text, root, loader, null, parameters);
    }

    public JobDocument withFilterType(@Nullable String type) {
        return new JobDocument(source, text, root, loader, type, parameters);
    }

    /** The whole job, checked. */
    public JobDefinition definition() {
        JobDefinition job = unbound(Map.of());
        if (job.targets() != null) {
            TargetOptions options = job.targets().options();
            root.get("targets").build(() -> TargetTracker.of(job.model(), job.method(), options));
        } else if (job.inference() instanceof FilterDefinition filter) {
            (root.get("filter").isPresent() ? root.get("filter") : root)
                    .build(() -> filter.method().bind(filter.model()));
        }
        return job;
    }

    /** The job with these settings in place of its filter's own, whether or not that filter can run the model. */
    public JobDefinition unbound(Map<String, List<String>> filterSettings) {
        return new JobReader(this).read(filterSettings);
    }

    /** The model alone, which is all that a likelihood needs. */
    public Model model() {
        return new ModelReader(scoped(), new Fields()).model;
    }

    /** With other numbers in these settings. Nothing is parsed, and {@link #text} stays as it was. */
    public JobDocument withNumbers(Map<Setting, Double> numbers) {
        Setting changed = root.within(context -> context.withNumbers(numbers));
        return new JobDocument(source, text, changed, loader, filterType, parameters);
    }

    /** The parameters that are neither fixed nor online. */
    public List<JobParameter> fittedParameters() {
        return parameters.stream()
                .filter(each -> each.role() == JobParameter.Role.FITTED)
                .toList();
    }

    /** Whether any number that a fit changes is written with a unit. */
    public boolean fitsUnits() {
        return parameters().isEmpty()
                ? noise().stream().anyMatch(noise -> hasUnit(noise.setting()))
                : fittedParameters().stream().anyMatch(each -> hasUnit(each.valueSetting()));
    }

    /** The numbers that give each fitted parameter its value here, by name. */
    public Map<Setting, Double> numbersAt(ToDoubleFunction<String> values) {
        Map<Setting, Double> numbers = new HashMap<>();
        fittedParameters().forEach(each -> numbers.put(each.valueSetting(), values.applyAsDouble(each.name())));
        return numbers;
    }

    /** With other numbers written into the text, to so many digits. Its comments and layout stay. */
    public JobDocument rewritten(Map<Setting, Double> numbers, int digits) {
        Map<Node, String> changes = new HashMap<>();
        numbers.forEach((setting, number) -> {
            if (number != setting.number()) {
                changes.put(
                        setting.node(),
                        UnitValue.inUnitOf(setting.text(), number, each -> NumberText.of(each, digits)));
            }
        });
        return parse(source, JobYaml.replace(text, changes), loader).withFilterType(filterType);
    }

    /** The settings of the motion's noise and then of the sensors', for a job that has been checked. */
    public List<NoiseSetting> noise() {
        return ModelReader.noise(root);
    }

    /** The root for one reading, in which expressions have the parameters' values. */
    Setting scoped() {
        return root.within(context -> context.withParameters(parameters));
    }

    private static boolean hasUnit(Setting setting) {
        return setting.isList()
                ? setting.items().stream().anyMatch(JobDocument::hasUnit)
                : setting.isPresent() && UnitValue.parse(setting.text()).isPresent();
    }
}
