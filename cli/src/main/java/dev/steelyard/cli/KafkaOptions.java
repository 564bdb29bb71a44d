package dev.steelyard.cli;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a cluster. */
final class KafkaOptions {
    private static final String BOOTSTRAP = "bootstrap.servers";

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "By default that of --config, or 127.0.0.1:9092.")
    @Nullable
    String bootstrapServer;

    @Option(names = "--config", paramLabel = "FILE", description = "Kafka client settings, as a properties file.")
    @Nullable
    Path config;

    Map<String, Object> settings() throws IOException {
        Properties properties = new Properties();
        if (config != null) {
            try (Reader reader = Files.newBufferedReader(config)) {
                properties.load(reader);
            } catch (CharacterCodingException e) {
                throw new IllegalArgumentException(config + " is not UTF-8 text: save it in UTF-8", e);
            }
        }
        Map<String, Object> settings = new HashMap<>();
        properties.forEach((name, value) -> settings.put(
                name.toString().replace("\uFEFF", ""), value.toString().strip()));
        settings.put(
                BOOTSTRAP,
                bootstrapServer != null ? bootstrapServer : settings.getOrDefault(BOOTSTRAP, "127.0.0.1:9092"));
        return settings;
    }
}
