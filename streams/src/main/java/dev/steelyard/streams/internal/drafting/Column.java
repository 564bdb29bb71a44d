package dev.steelyard.streams.internal.drafting;

import dev.steelyard.streams.internal.rows.Columns;
import dev.steelyard.streams.internal.rows.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One field's cells in a sample, and what its name suggests. */
final class Column {
    /** The share of cells that must bear out a guess. The rest may be mistakes, or a footer. */
    static final double MOST = 0.9;

    // A variance must not overflow.
    private static final double LARGEST = 1e100;
    private static final Pattern WITH_UNIT = Pattern.compile("-?\\p{Sc}\\h?-?[\\d.,]+|-?[\\d.,]+\\h?[%\\p{Sc}]");
    private static final String BETWEEN_WORDS = "[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})";

    final String name;
    final List<String> cells;
    /** NaN where a cell has no number. */
    final double[] numbers;

    private final List<String> words;
    private final long filled;

    Column(String name, List<String> cells) {
        this.name = name;
        this.cells = cells;
        numbers = cells.stream()
                .mapToDouble(cell -> Numbers.parse(cell.strip()))
                .map(number -> Math.abs(number) < LARGEST ? number : Double.NaN)
                .toArray();
        words = Stream.of(name.split(BETWEEN_WORDS, -1))
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        filled = cells.stream().filter(cell -> !Columns.isMissing(cell)).count();
    }

    /** Whether one of these words, which are separated by spaces, is in the name. */
    boolean isCalled(String choices) {
        return Stream.of(choices.split(" ")).anyMatch(words::contains);
    }

    DoubleStream values() {
        return DoubleStream.of(numbers).filter(Double::isFinite);
    }

    boolean isEmpty() {
        return filled == 0;
    }

    boolean isFull() {
        return filled >= MOST * cells.size();
    }

    boolean isNumeric() {
        return 2 * values().count() > filled;
    }

    /** Whether it is amounts such as $5.20 or 21%. */
    boolean hasUnits() {
        return !isNumeric()
                && 2
                                * cells.stream()
                                        .filter(cell -> WITH_UNIT.matcher(cell).matches())
                                        .count()
                        > filled;
    }

    boolean isWhole() {
        return isNumeric() && values().allMatch(value -> value == Math.rint(value));
    }

    /** Whether most values are no larger than this in size. */
    boolean isWithin(double bound) {
        return quantile(values().map(Math::abs), MOST) <= bound;
    }

    long distinct() {
        return cells.stream().distinct().count();
    }

    /** The value that this share of the finite ones lie below; NaN if there are none. */
    static double quantile(DoubleStream values, double share) {
        double[] sorted = values.filter(Double::isFinite).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[(int) (share * sorted.length)];
    }
}
