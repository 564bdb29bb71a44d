package dev.steelyard.cli;

import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.output.Csv;
import dev.steelyard.streams.internal.output.EstimateJson;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.tracks.Estimate;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The form in which rows are written. */
final class FormatOption {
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

    boolean isJson(OutputOption output) {
        return format == null
                ? String.valueOf(output.file).matches("(?i).*\\.(jsonl?|ndjson)")
                : format == Format.JSONL;
    }

    Sink<Estimate> estimates(OutputOption output, OutputStream out, Plan plan) throws IOException {
        return isJson(output) ? EstimateJson.lines(out) : Csv.ofEstimates(out, plan);
    }
}
