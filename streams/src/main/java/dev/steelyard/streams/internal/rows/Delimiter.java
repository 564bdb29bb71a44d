package dev.steelyard.streams.internal.rows;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What separates the cells of a table. */
enum Delimiter {
    COMMA(','),
    SEMICOLON(';'),
    TAB('\t'),
    BAR('|'),
    /** Any run of white space. */
    SPACES(' ');

    private static final Pattern SPACE_OUTSIDE_QUOTES = Pattern.compile("(\"[^\"]*+\")|\\s++");

    final char character;

    Delimiter(char character) {
        this.character = character;
    }

    /** The cells of one record, without their quotes or the space around them. */
    List<String> split(String record) {
        String text = this == SPACES
                ? SPACE_OUTSIDE_QUOTES.matcher(record.strip()).replaceAll(run -> run.group(1) == null ? " " : "$1")
                : record;
        List<String> cells = text.indexOf('"') < 0 ? splitPlain(text) : splitQuoted(text);
        cells.replaceAll(String::strip);
        return cells;
    }

    /** Whether the text ends inside a quoted cell, which the next line then continues. */
    boolean endsInQuotes(String text) {
        boolean inside = false;
        boolean mayOpen = true;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' && (inside || mayOpen)) {
                inside = !inside;
                mayOpen = true;
            } else if (!inside) {
                mayOpen = c == character || (mayOpen && c == ' ');
            }
        }
        return inside;
    }

    private List<String> splitPlain(String text) {
        List<String> cells = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(character); end >= 0; end = text.indexOf(character, start)) {
            cells.add(text.substring(start, end));
            start = end + 1;
        }
        cells.add(text.substring(start));
        return cells;
    }

    private List<String> splitQuoted(String text) {
        try {
            return new ArrayList<>(CsvReader.builder()
                    .fieldSeparator(character)
                    .skipEmptyLines(false)
                    .trimWhitespacesAroundQuotes(this != SPACES && this != TAB)
                    .ofSingleCsvRecord(text)
                    .getFields());
        } catch (CsvParseException e) {
            // The quotes do not enclose cells, so they are part of the text.
            return splitPlain(text);
        }
    }
}
