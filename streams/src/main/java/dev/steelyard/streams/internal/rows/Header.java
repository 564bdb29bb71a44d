package dev.steelyard.streams.internal.rows;

import dev.steelyard.streams.JobException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's column names. The header is the first line that names all the wanted fields, so a title may precede it. */
record Header(Delimiter delimiter, List<String> names) {
    private static final int LINES_SEARCHED = 100;

    /** Finds the header, and leaves the lines at the first row. */
    static Header find(Lines lines, List<Field> wanted) throws IOException {
        List<Lines.Line> read = new ArrayList<>();
        List<Header> guesses = new ArrayList<>();
        for (Lines.Line line = lines.nextFilled();
                line != null;
                line = read.size() < LINES_SEARCHED ? lines.next() : null) {
            Header guess = bestReading(line, wanted);
            if (guess.count(wanted) == wanted.size()) {
                return guess;
            }
            read.add(line);
            guesses.add(guess);
        }
        // Spaces come last, because a title's words could be taken for names.
        for (int i = 0; i < read.size(); i++) {
            Header spaced = of(Delimiter.SPACES, read.get(i));
            if (spaced.count(wanted) == wanted.size() && read.get(i).text().indexOf(',') < 0) {
                lines.putBack(read.subList(i + 1, read.size()));
                return spaced;
            }
        }
        if (guesses.isEmpty()) {
            throw new IOException("the input is empty");
        }
        throw Collections.max(guesses, Comparator.comparingLong(guess -> guess.count(wanted)))
                .lacking(wanted);
    }

    /** The column of a field: the one with its name or, failing that, with its name in other letter case. */
    int columnOf(Field field) {
        List<Integer> columns = columns(field.name()::equals);
        if (columns.isEmpty()) {
            columns = columns(field.name()::equalsIgnoreCase);
        }
        if (columns.size() > 1) {
            throw new JobException("the header has " + columns.size() + " columns named " + field.name());
        }
        return columns.get(0);
    }

    private static Header bestReading(Lines.Line line, List<Field> wanted) {
        return Stream.of(Delimiter.values())
                .filter(delimiter -> delimiter != Delimiter.SPACES)
                .map(delimiter -> of(delimiter, line))
                .max(Comparator.<Header>comparingLong(header -> header.count(wanted))
                        .thenComparingInt(header -> header.names.size()))
                .orElseThrow();
    }

    private static Header of(Delimiter delimiter, Lines.Line line) {
        List<String> names = delimiter.split(line.text().replaceFirst("^# ", ""));
        while (names.size() > 1 && names.get(names.size() - 1).isEmpty()) {
            names.remove(names.size() - 1);
        }
        return new Header(delimiter, names);
    }

    private List<Integer> columns(Predicate<String> test) {
        return IntStream.range(0, names.size())
                .filter(column -> test.test(names.get(column)))
                .boxed()
                .toList();
    }

    private boolean has(Field field) {
        return names.stream().anyMatch(field.name()::equalsIgnoreCase);
    }

    private long count(List<Field> wanted) {
        return wanted.stream().filter(this::has).count();
    }

    private JobException lacking(List<Field> wanted) {
        if (!names.stream().allMatch(Lines::wasUtf8)) {
            return new JobException("the input is not UTF-8 text: save it as CSV in UTF-8");
        }
        String missing = wanted.stream()
                .filter(field -> !has(field))
                .findFirst()
                .orElseThrow()
                .name();
        return new JobException("the header has no field " + Row.quote(missing) + Spelling.hint(missing, names));
    }
}
