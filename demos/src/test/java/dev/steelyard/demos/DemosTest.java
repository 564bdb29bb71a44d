package dev.steelyard.demos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The demos work, and the README quotes them truly. */
class DemosTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @Test
    @Timeout(180)
    void theLiveDemoEndsWithEveryFilterAheadOfTheFixes() throws Exception {
        LiveDemo.run(new PrintStream(printed, true, UTF_8));
        List<String> lines = printed.toString(UTF_8).lines().toList();
        String scores =
                lines.stream().filter(line -> line.contains("RMSE")).findFirst().orElseThrow();
        List<Double> errors = Stream.of(scores.split("\\) +")[1].split(" +"))
                .map(Double::valueOf)
                .toList();
        // 3 m on each of two axes. Over 1,000 fixes the standard error is 0.07.
        assertThat(errors.get(0)).isCloseTo(3 * Math.sqrt(2), within(0.27));
        assertThat(errors.subList(1, errors.size())).hasSize(3).allMatch(error -> error < 0.75 * errors.get(0));
        assertThat(lines)
                .containsSubsequence(quoted("text", "RMSE").stream()
                        .filter(line -> !line.strip().equals("..."))
                        .toList());
    }

    @Test
    void theReadmeShowsTheBodyOfTracking() throws IOException {
        String source = Files.readString(Path.of("src/main/java/dev/steelyard/demos/Tracking.java"));
        assertThat(source.lines().filter(line -> line.startsWith(" ".repeat(8))).map(line -> line.substring(8)))
                .containsExactlyElementsOf(quoted("java", "filter.explain"));
    }

    /** The lines of the README's first block in this language that has these words. */
    private static List<String> quoted(String language, String words) throws IOException {
        return Stream.of(Files.readString(Path.of("../README.md")).split("```"))
                .filter(block -> block.startsWith(language) && block.contains(words))
                .findFirst()
                .orElseThrow()
                .lines()
                .skip(1)
                .toList();
    }
}
