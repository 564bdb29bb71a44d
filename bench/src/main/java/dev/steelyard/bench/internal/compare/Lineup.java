package dev.steelyard.bench.internal.compare;

import dev.steelyard.bench.Comparison;
import dev.steelyard.bench.internal.tracks.Worlds;
import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.streams.JobException;
import dev.steelyard.streams.internal.job.JobReader;
import dev.steelyard.streams.internal.job.MethodReader;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.rows.Numbers;
import dev.steelyard.streams.internal.rows.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A job's filters as the command names them: a type and then, after colons, a number of particles, a loss, a particle
 * option or any {@code key=value}. Each is the job with those settings of its filter replaced.
 */
public final class Lineup {
    private static final List<String> OPTIONS = List.of("guided", "auxiliary", "regularised");
    // A complaint about the filter as a whole is that it cannot be bound. Any other is of a wrong setting.
    private static final Pattern COMPLAINT = Pattern.compile("(?s).*?, line \\d+: (filter: )?(.*)");

    private final String text;
    private final ClassLoader loader;
    private final Plan plan;
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Refuses a job that is wrong, or that no filter can run. */
    public Lineup(String source, String text, ClassLoader loader) {
        this.text = text;
        this.loader = loader;
        plan = quickest(source);
    }

    /** What the job sets for a filter, to no effect. */
    public Set<String> warnings() {
        return warnings;
    }

    /**
     * A comparison of these filters in the world that these words name. With no filters it takes the job's own, the
     * Kalman filters that can run it, and three sizes of cloud.
     *
     * @param every the seconds between steps, unless they are the usual ones
     */
    public Comparison comparison(List<String> filters, List<String> world, @Nullable Double every) throws IOException {
        double interval = every != null ? every : Rules.usualInterval(plan);
        Path file = Worlds.fileIn(world).orElse(null);
        Model truth = file == null ? null : new Lineup(file.toString(), JobReader.textOf(file), loader).plan.model();
        Comparison comparison =
                Comparison.of(plan).every(interval).world(Worlds.of(world, truth, plan.model(), interval));
        for (String name : filters.isEmpty() ? usual() : filters) {
            comparison = comparison.filter(name, method(name));
        }
        return comparison;
    }

    // A file is read by running the job over it, so the plan's own filter should cost little.
    private Plan quickest(String source) {
        JobException refusal = null;
        for (String type : List.of("kalman", "unscented", "particle")) {
            try {
                Plan found = new JobReader(type, loader).parse(source, text);
                return type.equals("particle") ? parse("particle:100") : found;
            } catch (JobException e) {
                refusal = e;
            }
        }
        // The job's own filter gives the error that its author would expect, and a pair says what it can do.
        Plan own = new JobReader(null, loader).parse(source, text);
        if (own.filter().type().equals("particle")) {
            throw Objects.requireNonNull(refusal);
        }
        return own;
    }

    private List<String> usual() {
        Set<String> names = new LinkedHashSet<>(
                switch (plan.filter().type()) {
                    case "unscented" -> List.of("extended", "unscented");
                    case "particle" -> List.<String>of();
                    default -> List.of(plan.filter().type());
                });
        if (entries(entries(root()).get("filter")).get("type") instanceof ScalarNode own) {
            names.add(own.getValue());
        }
        names.remove("particle");
        names.addAll(List.of("particle:100", "particle:1000", "particle:10000"));
        return List.copyOf(names);
    }

    private Method method(String name) {
        try {
            Plan variant = parse(name);
            variant.warnings().stream()
                    .filter(warning -> !plan.model().warnings().contains(warning))
                    .forEach(warnings::add);
            return variant.method();
        } catch (JobException e) {
            Matcher complaint = COMPLAINT.matcher(String.valueOf(e.getMessage()));
            if (!complaint.matches() || complaint.group(1) == null) {
                throw new JobException(
                        "--filters " + name + ": " + (complaint.matches() ? complaint.group(2) : e.getMessage()));
            }
            String reason = complaint.group(2);
            return model -> {
                throw new IllegalArgumentException(reason);
            };
        }
    }

    private Plan parse(String name) {
        Map<String, Node> job = entries(root());
        Map<String, Node> filter = entries(job.get("filter"));
        String[] words = name.split(":", -1);
        if (!MethodReader.TYPES.contains(words[0])) {
            throw new JobException("the type is not known" + Spelling.hint(words[0], MethodReader.TYPES));
        }
        filter.put("type", scalar(words[0]));
        for (String word : List.of(words).subList(1, words.length)) {
            String[] setting = word.contains("=") ? word.split("=", 2) : shorthand(words[0], word);
            filter.put(
                    setting[0],
                    setting[1].contains("+") && setting[0].equals("raoBlackwellised")
                            ? new SequenceNode(
                                    Tag.SEQ,
                                    Stream.of(setting[1].split("\\+"))
                                            .map(Lineup::scalar)
                                            .toList(),
                                    FlowStyle.FLOW)
                            : scalar(setting[1]));
        }
        job.put("filter", map(filter));
        StringWriter changed = new StringWriter();
        new Yaml().serialize(map(job), changed);
        return new JobReader(null, loader).parse("the job", changed.toString());
    }

    private static String[] shorthand(String type, String word) {
        boolean count = !Double.isNaN(Numbers.parse(word));
        if ((count || OPTIONS.contains(word)) && !type.equals("particle")) {
            throw new JobException(word + " is for the particle filter alone");
        }
        if (count) {
            return new String[] {"particles", word};
        }
        return OPTIONS.contains(word) ? new String[] {word, "true"} : new String[] {"loss", word};
    }

    private Node root() {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        // JSON may be indented with tabs, which YAML forbids.
        return new Yaml(options)
                .compose(new StringReader(text.matches("(?s)\\W*\\{.*") ? text.replace('\t', ' ') : text));
    }

    private static Map<String, Node> entries(@Nullable Node node) {
        Map<String, Node> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode map) {
            map.getValue()
                    .forEach(entry -> entries.put(((ScalarNode) entry.getKeyNode()).getValue(), entry.getValueNode()));
        }
        return entries;
    }

    private static Node map(Map<String, Node> entries) {
        return new MappingNode(
                Tag.MAP,
                entries.entrySet().stream()
                        .map(entry -> new NodeTuple(scalar(entry.getKey()), entry.getValue()))
                        .toList(),
                FlowStyle.BLOCK);
    }

    private static Node scalar(String value) {
        return new ScalarNode(Tag.STR, value, null, null, ScalarStyle.DOUBLE_QUOTED);
    }
}
