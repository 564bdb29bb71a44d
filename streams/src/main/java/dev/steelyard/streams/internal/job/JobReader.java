package dev.steelyard.streams.internal.job;

import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Prior;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.streams.JobException;
import dev.steelyard.streams.internal.rows.Field;
import dev.steelyard.streams.internal.rows.Fields;
import dev.steelyard.streams.internal.rows.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole job.
 *
 * @param filterType the type to use in place of the job's own, if any
 * @param loader where the user's own classes are
 */
public record JobReader(@Nullable String filterType, ClassLoader loader) {
    /** Reads a UTF-8 file. */
    public Plan load(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            byte[] content = bytes.readNBytes(Setting.LONGEST + 1);
            if (content.length > Setting.LONGEST) {
                throw new JobException(file + " is too large for a job: the limit is " + Setting.LONGEST + " bytes");
            }
            return parse(file.toString(), new String(content, StandardCharsets.UTF_8));
        }
    }

    /** Reads text, and calls it {@code source} in errors. */
    public Plan parse(String source, String text) {
        if (text.contains("\0") || !Lines.wasUtf8(text)) {
            throw new JobException(source + " is not UTF-8 text: save it in UTF-8");
        }
        Setting job = Setting.parse(source, text);
        if (!job.isMap()) {
            throw job.error("a job is a YAML map with the keys input, motion, sensors, prior and filter");
        }
        job.allow("input motion sensors prior filter");
        Fields fields = new Fields();
        OwnClasses classes = new OwnClasses(loader);
        Motion motion = MotionReader.read(job.get("motion"), classes);
        List<Field> controls = MotionReader.controls(job.get("motion"), motion, fields);
        Setting sensors = job.get("sensors");
        SensorReader sensorReader = new SensorReader(motion, fields, classes);
        List<Feed> feeds = sensors.entries().entrySet().stream()
                .map(entry -> sensorReader.read(entry.getKey(), entry.getValue()))
                .toList();
        Prior prior = prior(job.get("prior"), motion.states().size());
        Model model = sensors.blame(
                () -> Model.of(motion, prior, feeds.stream().map(Feed::sensor).toList()));
        Input input = Input.read(job.get("input"), fields, model.states());
        Setting filter = job.get("filter");
        String type = MethodReader.type(filter, filterType);
        Method method = MethodReader.read(filter, type, model);
        filter.blame(() -> method.bind(model));
        return new Plan(fields, input, model, method, type, feeds, controls, sensorReader.origin());
    }

    private static Prior prior(Setting prior, int size) {
        if (!prior.isPresent()) {
            return Prior.diffuse();
        }
        double[] mean = prior.allow("mean sd variance covariance").get("mean").vector(size);
        String spread = prior.oneOf("sd", "variance", "covariance")
                .orElseThrow(() -> prior.error("needs its spread: give sd, variance or covariance"));
        Setting setting = prior.get(spread);
        return setting.blame(() -> Prior.gaussian(
                mean,
                switch (spread) {
                    case "sd" -> setting.sdAsCovariance(size);
                    case "variance" -> Matrices.diagonal(setting.vector(size, Setting::nonNegative));
                    default -> setting.covariance(size);
                }));
    }
}
