package dev.steelyard.cli;

import dev.steelyard.streams.internal.job.JobReader;
import dev.steelyard.streams.internal.job.MethodReader;
import dev.steelyard.streams.internal.job.Plan;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job file, and the flags that change how it is read. */
final class JobOptions {
    @Parameters(index = "0", paramLabel = "JOB", description = "The job file, in YAML or JSON.")
    Path file = Path.of("");

    @Option(
            names = "--filter",
            paramLabel = "TYPE",
            completionCandidates = Types.class,
            description = "In place of the job's filter: ${COMPLETION-CANDIDATES}.")
    @Nullable
    String filter;

    @Option(
            names = "--classpath",
            paramLabel = "PATHS",
            description = "Folders and jars with your own motions and sensors.")
    String classpath = "";

    /** The filter types, for the help. */
    static final class Types implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return MethodReader.TYPES.iterator();
        }
    }

    Plan load() throws IOException {
        return reader().parse(file.toString(), text());
    }

    String text() throws IOException {
        InputFile.requireNoFolder(file);
        return JobReader.textOf(file);
    }

    JobReader reader() throws IOException {
        List<URL> places = new ArrayList<>();
        for (String entry : classpath.split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                places.add(Path.of(entry).toRealPath().toUri().toURL());
            }
        }
        return new JobReader(
                filter,
                new URLClassLoader(places.toArray(URL[]::new), getClass().getClassLoader()));
    }
}
