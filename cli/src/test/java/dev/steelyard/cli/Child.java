package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real process of the command, or of another main class, with its standard error and output in one log. */
record Child(Process process, Path log) implements AutoCloseable {
    static Child of(Path folder, Class<?> main, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Short lives are quicker without the optimising compiler.
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Path log = Files.createTempFile(folder, "process", ".log");
        return new Child(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                log);
    }

    String said() throws IOException {
        return Files.readString(log);
    }

    /** Waits for it to say something, and returns the pattern's group. */
    String await(String pattern) throws Exception {
        while (true) {
            boolean alive = process.isAlive();
            Matcher found = Pattern.compile(pattern).matcher(said());
            if (found.find()) {
                return found.group(1);
            }
            assertThat(alive).as(said()).isTrue();
            Thread.sleep(50);
        }
    }

    /** Sends SIGTERM, and returns the exit code. */
    int terminate() throws InterruptedException {
        process.destroy();
        return process.waitFor();
    }

    /** As kill -9. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
