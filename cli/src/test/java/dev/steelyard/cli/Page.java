package dev.steelyard.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown page of the manual. */
record Page(Path file, String text) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern BLOCK = Pattern.compile("(?m)^(?:<!-- (.*) -->\\n+)?( *)```(.*)\\n((?s:.*?))^ *```$");

    /** A fenced block. Its note is the one-line HTML comment above it, or empty. */
    record Block(String place, String note, String language, String code) {
        @Override
        public String toString() {
            return place;
        }
    }

    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(read(ROOT.resolve("README.md"))));
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(".md")).sorted().toList()) {
                pages.add(read(file));
            }
        }
        return pages;
    }

    static Page read(Path file) throws IOException {
        return new Page(file, Files.readString(file).replace("\r\n", "\n"));
    }

    List<Block> blocks() {
        return BLOCK.matcher(text)
                .results()
                .map(found -> new Block(
                        this + ":" + text.substring(0, found.start(3)).lines().count(),
                        found.group(1) == null ? "" : found.group(1),
                        found.group(3),
                        found.group(4).indent(-found.group(2).length())))
                .toList();
    }

    String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }

    /** The targets of its links and images, except those on the web. */
    List<String> links() {
        return Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)")
                .matcher(prose().replaceAll("`[^`\n]*`", ""))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    /** The anchors that GitHub gives its headings. */
    List<String> anchors() {
        return prose().lines()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return ROOT.relativize(file).toString();
    }
}
