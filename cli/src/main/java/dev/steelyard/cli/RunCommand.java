package dev.steelyard.cli;

import dev.steelyard.streams.internal.files.FileRun;
import dev.steelyard.streams.internal.job.Plan;
import dev.steelyard.streams.internal.output.Csv;
import dev.steelyard.streams.internal.output.Records;
import dev.steelyard.streams.internal.output.Sink;
import dev.steelyard.streams.internal.tracks.Estimate;
import dev.steelyard.streams.internal.tracks.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** steelyard run. */
@Command(
        name = "run",
        description = "Filter a file, and write an estimate for each row.",
        footer = {"", "Example: steelyard run examples/nile.yaml examples/nile.csv --filter niw"})
final class RunCommand extends FileCommand {
    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    @Nullable
    Path outputFile() {
        return output.file;
    }

    @Override
    FileRun prepare(Plan plan, OutputStream out, Sink<Verdict.Rejection> rejections) throws IOException {
        Sink<Estimate> estimates = output.isJson() ? Sink.jsonLines(out, Records::write) : Csv.ofEstimates(out, plan);
        return new FileRun(plan, estimates, rejections);
    }
}
