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
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's filters as the command names them: a type and then, after colons, a number of particles, a loss, a particle
 * option or any {@code key=value}. Each is the job with those settings of its filter replaced.
 */
public final class Lineup {
    private static final List<String> OPTIONS = List.of("guided", "auxiliary", "regularised");

    private final String source;
    private final String text;
    private final String ownType;
    private final ClassLoader loader;
    private final Plan plan;
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Refuses a job that is wrong, or that no filter can run. */
    public Lineup(String source, String text, ClassLoader loader) {
        this.source = source;
        this.text = text;
        this.loader = loader;
        ownType = new JobReader(null, loader)
                .unbound(source, text, Map.of())
                .filter()
                .type();
        plan = quickest();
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
    private Plan quickest() {
        for (String name : List.of("kalman", "unscented", "particle:100")) {
            Plan found = variant(name);
            if (runs(found)) {
                return found;
            }
        }
        // The job's own filter gives the error that its author would expect.
        return new JobReader(null, loader).parse(source, text);
    }

    private static boolean runs(Plan plan) {
        try {
            plan.method().bind(plan.model());
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private List<String> usual() {
        Set<String> names = new LinkedHashSet<>(
                switch (plan.filter().type()) {
                    case "unscented" -> List.of("extended", "unscented");
                    case "particle" -> List.<String>of();
                    default -> List.of(plan.filter().type());
                });
        names.add(ownType.equals("kalman") ? plan.filter().type() : ownType);
        names.remove("particle");
        names.addAll(List.of("particle:100", "particle:1000", "particle:10000"));
        return List.copyOf(names);
    }

    private Method method(String name) {
        try {
            Plan variant = variant(name);
            variant.warnings().stream()
                    .filter(warning -> !plan.model().warnings().contains(warning))
                    .forEach(warnings::add);
            return variant.method();
        } catch (JobException e) {
            throw new JobException("--filters " + name + ": " + e.getMessage());
        }
    }

    private Plan variant(String name) {
        Map<String, List<String>> filter = new HashMap<>();
        String[] words = name.split(":", -1);
        if (!MethodReader.TYPES.contains(words[0])) {
            throw new JobException("the type is not known" + Spelling.hint(words[0], MethodReader.TYPES));
        }
        filter.put("type", List.of(words[0]));
        for (String word : List.of(words).subList(1, words.length)) {
            String[] setting = word.contains("=") ? word.split("=", 2) : shorthand(words[0], word);
            filter.put(
                    setting[0],
                    setting[0].equals("raoBlackwellised") ? List.of(setting[1].split("\\+", -1)) : List.of(setting[1]));
        }
        return new JobReader(null, loader).unbound(source, text, filter);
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
}
