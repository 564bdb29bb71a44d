package dev.steelyard.cli;

import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.output.Csv;
import dev.steelyard.streams.internal.output.EstimateJson;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.tracks.Estimate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where rows are written, and in what form. */
final class OutputOptions {
    @Option(names = "--output", paramLabel = "FILE", description = "In place of standard output.")
    @Nullable
    Path file;

    @Option(
            names = "--format",
            paramLabel = "csv|jsonl",
            description = "By default csv, unless --output ends in .jsonl, .ndjson or .json.")
    @Nullable
    Format format;

    /** The forms of a table. */
    enum Format {
        CSV,
        JSONL
    }

    boolean isJson() {
        return format == null ? String.valueOf(file).matches("(?i).*\\.(jsonl?|ndjson)") : format == Format.JSONL;
    }

    Sink<Estimate> estimates(OutputStream out, Plan plan) throws IOException {
        return isJson() ? EstimateJson.lines(out) : Csv.ofEstimates(out, plan);
    }
}
