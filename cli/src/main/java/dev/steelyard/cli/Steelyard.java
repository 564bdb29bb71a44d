package dev.steelyard.cli;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.ResourceBundle;
import java.util.zip.ZipException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command's entry point. Results go to standard output, and everything else to standard error. */
@Command(
        name = "steelyard",
        description = "Kalman and particle filters that explain themselves, on files and on Kafka.",
        footer = {"", "Example: steelyard run examples/nile.yaml examples/nile.csv"},
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            RunCommand.class,
            SmoothCommand.class,
            ExplainCommand.class,
            CheckCommand.class,
            FitCommand.class,
            BacktestCommand.class,
            CompareCommand.class,
            SimulateCommand.class,
            StreamCommand.class,
            BrokerCommand.class,
            ProduceCommand.class,
            ConsumeCommand.class
        })
public final class Steelyard extends GlobalOptions {
    private static final int FAILED = 1;
    private static final int WRONG_CALL = 2;

    private Steelyard() {}

    /** Runs a command, and exits with 0 if it is done, 1 if it failed, or 2 if the call or the job is wrong. */
    public static void main(String[] arguments) {
        System.getProperties()
                .putIfAbsent(
                        "org.slf4j.simpleLogger.defaultLogLevel",
                        List.of(arguments).contains("--verbose") ? "warn" : "off");
        // Picocli would search every jar for Groovy, and load the classes of SQL and dates for options that we lack.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        Exit.after(() -> run(Console.system(), arguments));
    }

    static int run(Console console, String... arguments) {
        CommandLine line = parserFor(arguments)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(new OutputStreamWriter(console.out(), StandardCharsets.UTF_8), true))
                .setErr(new PrintWriter(new OutputStreamWriter(console.err(), StandardCharsets.UTF_8), true));
        line.getCommandSpec().versionProvider(Steelyard::versionLines);
        try {
            CommandLine.ParseResult call = line.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(call)) {
                return 0;
            }
            if (!call.hasSubcommand()) {
                line.usage(line.getErr());
                return WRONG_CALL;
            }
            ((Task) call.subcommand().commandSpec().userObject()).run(console);
            return 0;
        } catch (CommandLine.ParameterException e) {
            console.say("steelyard: " + e.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(e, line.getErr());
            console.say("See: " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
            return WRONG_CALL;
        } catch (Exception | OutOfMemoryError | LinkageError e) {
            if (line.<GlobalOptions>getCommand().verbose) {
                e.printStackTrace(console.err());
            }
            return report(e instanceof UncheckedIOException ? Objects.requireNonNull(e.getCause()) : e, console);
        }
    }

    // Reading the options of all the subcommands would take longer than a small run.
    private static CommandLine parserFor(String... arguments) {
        for (Class<?> subcommand : Steelyard.class.getAnnotation(Command.class).subcommands()) {
            if (arguments.length > 0
                    && subcommand.getAnnotation(Command.class).name().equals(arguments[0])) {
                return new CommandLine(new GlobalOptions()).addSubcommand(subcommand);
            }
        }
        return new CommandLine(new Steelyard());
    }

    private static String[] versionLines() {
        ResourceBundle build = ResourceBundle.getBundle("dev.steelyard.cli.build");
        return new String[] {"steelyard " + build.getString("version")};
    }

    private static int report(Throwable error, Console console) {
        // A reader that has seen enough, such as head, is no failure.
        if (error instanceof IOException failure && ClosedPipe.caused(failure)) {
            return 0;
        }
        console.say("steelyard: " + describe(error));
        return error instanceof IllegalArgumentException || error instanceof NoSuchFileException ? WRONG_CALL : FAILED;
    }

    private static String describe(Throwable error) {
        if (error instanceof NoSuchFileException missing) {
            return "there is no file or folder " + missing.getFile();
        }
        if (error instanceof AccessDeniedException denied) {
            return "no permission to use " + denied.getFile();
        }
        if (error instanceof EOFException || error instanceof ZipException) {
            return "the compressed input is damaged or cut short";
        }
        if (error instanceof OutOfMemoryError) {
            return "out of memory: give a larger heap, as in JAVA_OPTS=-Xmx4g, or use fewer keys or particles."
                    + " For smooth and fit, fewer rows help too, and for stream, --on-disk";
        }
        boolean expected = error instanceof IOException || error instanceof IllegalArgumentException;
        return expected && error.getMessage() != null ? error.getMessage() : error + " (--verbose shows where)";
    }
}
