package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.steelyard.streams.Job;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitCommandTest {
    private static final String JOB = "../examples/nile.yaml";
    private static final String NILE = "../examples/nile.csv";

    @TempDir
    Path folder;

    private static Call fit(String input, String... arguments) {
        return Call.of(
                input.getBytes(StandardCharsets.UTF_8),
                Stream.concat(Stream.of("fit", JOB), Stream.of(arguments)).toArray(String[]::new));
    }

    @Test
    void printsTheJobAndReportsTheRest() throws IOException {
        Path summary = folder.resolve("summary.json");
        Path rejects = folder.resolve("rejects.jsonl");
        Call call = fit(
                Files.readString(Path.of(NILE)) + "1971,flood\n",
                "-",
                "--summary",
                "" + summary,
                "--rejects",
                "" + rejects);
        assertThat(call.code()).isZero();
        assertThat(call.out())
                .isEqualTo(Files.readString(Path.of(JOB))
                        .replace("1469.1", "1469.18")
                        .replace("15099", "15098.5"));
        assertThat(call.err()).contains("1 invalid", "motion.q", "standard error");
        assertThat(Files.readString(rejects)).contains("flood");
        JsonNode json = new ObjectMapper().readTree(summary.toFile());
        assertThat(json.get("logLikelihood").asDouble()).isCloseTo(-632.5456251, within(1e-6));
        assertThat(json.at("/parameters/motion.q/estimate").asDouble()).isCloseTo(1469.18, within(0.1));
    }

    @Test
    void samplesIntoAFile() throws IOException {
        Path output = folder.resolve("fitted.yaml");
        Call call = fit(
                "", NILE, "--method", "gibbs", "--prior", "inverse-wishart", "--draws", "50", "--output", "" + output);
        assertThat(call.out()).isEmpty();
        assertThat(call.err()).contains("97.5%", "R-hat", "Take more draws");
        assertThat(Job.load(output).model().states()).containsExactly("level");
    }

    @Test
    void refusesWrongCallsAndEmptyFiles() {
        assertThat(fit("", NILE, "--prior", "half-t").err()).contains("--prior needs --method gibbs");
        assertThat(fit("", NILE, "--method", "gibbs", "--prior", "flat").code()).isEqualTo(2);
        assertThat(fit("year,volume\n", "-").code()).isEqualTo(1);
    }
}
