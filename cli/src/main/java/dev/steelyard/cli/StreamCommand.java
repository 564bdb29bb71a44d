package dev.steelyard.cli;

import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.kafka.FilterStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** steelyard stream. */
@Command(
        name = "stream",
        description = "Filter a Kafka topic, exactly once, until stopped.",
        footer = {"", "Example: steelyard stream examples/track.yaml --input fixes --output tracks"})
final class StreamCommand implements Task {
    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Option(names = "--input", paramLabel = "TOPIC", required = true, description = "Readings, as JSON objects.")
    String input = "";

    @Option(names = "--output", paramLabel = "TOPIC", description = "Estimates; by default INPUT-estimates.")
    @Nullable
    String output;

    @Option(names = "--rejects", paramLabel = "TOPIC", description = "Rejected records; by default INPUT-rejects.")
    @Nullable
    String rejects;

    @Option(
            names = "--application-id",
            paramLabel = "ID",
            description = "Names the beliefs and the progress; by default steelyard-OUTPUT.")
    @Nullable
    String applicationId;

    @Option(
            names = "--state-dir",
            paramLabel = "FOLDER",
            description = "Kafka Streams' own folder; one for each instance.")
    @Nullable
    Path stateDir;

    @Override
    public void run(Console console) throws IOException {
        Plan plan = job.load();
        plan.warnings().forEach(warning -> console.say("Warning: " + warning));
        Map<String, Object> settings = kafka.settings();
        if (applicationId != null) {
            settings.put("application.id", applicationId);
        }
        if (stateDir != null) {
            settings.put("state.dir", stateDir.toString());
        }
        FilterStream.Builder builder = FilterStream.of(plan, String.valueOf(settings.get("bootstrap.servers")), input)
                .onRejection(new FewRejections(console, "see the rejects topic"));
        builder = output == null ? builder : builder.output(output);
        builder = rejects == null ? builder : builder.rejects(rejects);
        for (Map.Entry<String, Object> setting : settings.entrySet()) {
            builder = builder.setting(setting.getKey(), setting.getValue());
        }
        try (FilterStream stream = builder.start()) {
            console.closeOnExit(stream);
            console.say("Filtering " + input + " into " + (output == null ? input + "-estimates" : output)
                    + ". Ctrl-C ends it.");
            stream.await();
        }
    }
}
