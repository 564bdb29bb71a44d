package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
    private static final Path NILE = Path.of("../examples/nile.csv");

    @TempDir
    Path folder;

    private static Call call(String... arguments) throws IOException {
        return Call.of(Files.readAllBytes(NILE), arguments);
    }

    @Test
    void theDraftRunsAndIsAccountedForOnStandardError() throws IOException {
        String job = folder.resolve("job.yaml").toString();
        Call call = call("init", NILE.toString(), "--output", job);
        assertThat(call.out()).isEmpty();
        assertThat(call.err()).contains("Time: year", "volume is a random walk", "mean NIS");
        assertThat(call("run", job, NILE.toString()).out()).hasLineCount(101);
    }

    @Test
    void standardInputAndGzipGiveTheSameDraft() throws IOException {
        Path zipped = folder.resolve("nile.csv.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            Files.copy(NILE, out);
        }
        assertThat(call("init", NILE.toString()).out())
                .contains("time: year")
                .isEqualTo(call("init", "-").out())
                .isEqualTo(call("init", zipped.toString()).out());
    }

    @Test
    void aFailureDestroysNothing() throws IOException {
        Path words = Files.writeString(folder.resolve("words"), "a,b\nx,y\n");
        Path old = Files.writeString(folder.resolve("old"), "precious");
        assertThat(call("init", words.toString(), "--output", words.toString()).code())
                .isEqualTo(2);
        assertThat(call("init", words.toString(), "--output", old.toString()).code())
                .isEqualTo(1);
        assertThat(words).hasContent("a,b\nx,y\n");
        assertThat(old).hasContent("precious");
    }
}
