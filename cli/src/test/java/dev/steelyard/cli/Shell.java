package dev.steelyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** Runs the manual's calls of the command in this process, with their pipes and redirections, in a folder. */
final class Shell {
    private static final Set<String> NEED_A_BROKER = Set.of("demo", "broker", "stream", "produce", "consume");
    private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");

    private final Path folder;

    /** Gives the folder a copy of the examples. */
    Shell(Path folder) throws IOException {
        this.folder = folder;
        try (Stream<Path> files = Files.walk(Page.ROOT.resolve("examples"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(Page.ROOT.relativize(file)));
            }
        }
    }

    /** Runs a script, and gives what a terminal would show. Other programs are not run. */
    String run(String script) throws IOException, ClassNotFoundException {
        StringBuilder shown = new StringBuilder();
        for (String line :
                script.replace("\\\n", " ").replaceAll("(?m)(^| )#.*", "").split("\n| && ")) {
            String piped = "";
            for (String stage : line.split(" \\| ")) {
                List<String> words = WORD.matcher(stage)
                        .results()
                        .map(word -> word.group().replaceAll("^[\"']|[\"']$", ""))
                        .dropWhile(word -> word.matches("[A-Z_]+=.*"))
                        .toList();
                if (!words.isEmpty() && words.get(0).matches("(.*/)?steelyard")) {
                    piped = call(words.subList(1, words.size()), piped, shown);
                } else {
                    requireWhatItNames(words);
                }
            }
            shown.append(piped);
        }
        return shown.toString();
    }

    static CommandLine parser() {
        return new CommandLine(Steelyard.class).setCaseInsensitiveEnumValuesAllowed(true);
    }

    private String call(List<String> words, String input, StringBuilder shown) throws IOException {
        int arrow = words.indexOf(">");
        List<String> arguments = new ArrayList<>(arrow < 0 ? words : words.subList(0, arrow));
        ParseResult parsed = parser().parseArgs(arguments.toArray(String[]::new));
        if (parsed.hasSubcommand()) {
            ParseResult command = parsed.subcommand();
            if (NEED_A_BROKER.contains(command.commandSpec().name())) {
                return "";
            }
            Set<String> files = new HashSet<>();
            command.matchedArgs().stream()
                    .filter(argument -> argument.type() == Path.class)
                    .forEach(argument -> files.addAll(argument.originalStringValues()));
            files.remove("-");
            arguments.replaceAll(word -> files.contains(word) || word.startsWith("examples/")
                    ? inside(word).toString()
                    : word);
            shrink(command, arguments);
        }
        Call call = Call.of(input.getBytes(UTF_8), arguments.toArray(String[]::new));
        assertThat(call.code()).as("%s%n%s", words, call.err()).isZero();
        shown.append(call.err());
        if (arrow < 0) {
            return call.out();
        }
        Path file = inside(words.get(arrow + 1));
        Files.createDirectories(file.getParent());
        Files.writeString(file, call.out());
        return "";
    }

    /** A comparison takes seconds to time its filters, and more for its 100 runs. */
    private static void shrink(ParseResult command, List<String> arguments) {
        if (command.commandSpec().name().equals("compare")) {
            if (!command.hasMatchedOption("--untimed")) {
                arguments.add("--untimed");
            }
            if (!command.hasMatchedOption("--runs") && !command.hasMatchedPositional(1)) {
                arguments.add("--runs=4");
            }
        }
    }

    /** No example may reach outside the folder, even by an absolute path. */
    private Path inside(String name) {
        Path file = folder.resolve(name.replaceFirst("^/+", "")).normalize();
        assertThat(file).startsWithRaw(folder);
        return file;
    }

    private static void requireWhatItNames(List<String> words) throws ClassNotFoundException {
        for (String word : words) {
            if (word.matches("dev\\.steelyard\\.[a-z.]+\\.[A-Z]\\w+")) {
                Class.forName(word);
            }
        }
        if (!words.isEmpty() && words.get(0).matches("(\\./|\\.ci/|bench/).*")) {
            assertThat(Page.ROOT.resolve(words.get(0))).isRegularFile();
        }
    }
}
