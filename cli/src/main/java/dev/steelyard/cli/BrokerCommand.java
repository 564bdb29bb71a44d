package dev.steelyard.cli;

import dev.steelyard.streams.kafka.EmbeddedBroker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** steelyard broker. */
@Command(
        name = "broker",
        description = "Run a single-node Kafka broker on loopback, for trying things out.",
        footer = {"", "Example: steelyard broker --port 9092 --data-dir topics"})
final class BrokerCommand implements Task {
    @Option(names = "--port", description = "By default ${DEFAULT-VALUE}; 0 takes a free one.")
    int port = 9092;

    @Option(
            names = "--data-dir",
            paramLabel = "FOLDER",
            description = "Keeps the topics; without it they end with the broker.")
    @Nullable
    Path folder;

    @Override
    public void run(Console console) throws IOException {
        EmbeddedBroker broker = folder == null ? EmbeddedBroker.start(port) : EmbeddedBroker.start(port, folder);
        try (broker) {
            Exit.stopsOnSignal(broker, console);
            console.out().write(("listening on " + broker.bootstrapServer() + "\n").getBytes(StandardCharsets.UTF_8));
            broker.await();
        }
    }
}
