package dev.steelyard.streams.internal.rows;

import java.util.List;
import java.util.regex.Pattern;

/** Rewrites one CSV file's numbers with a decimal point. It does not guess at 1,234, which could be either. */
public final class DecimalMark {
    private static final Pattern WITH_COMMA =
            Pattern.compile("[-+]?(\\d*|[1-9]\\d{0,2}(\\.\\d{3}){1,9}),\\d+([eE][-+]?\\d+)?");
    private static final Pattern COMMA_GROUPS = Pattern.compile("[-+]?[1-9]\\d{0,2}(,\\d{3}){1,9}(\\.\\d+)?");
    private static final Pattern POINT_GROUPS = Pattern.compile("[-+]?[1-9]\\d{0,2}(\\.\\d{3}){1,9}");

    private final Setting setting;
    private final boolean semicolons;
    private boolean sawComma;

    /** What the job says the decimal mark is. */
    public enum Setting {
        POINT,
        COMMA,
        UNSAID;

        /** The settings that can be chosen. */
        public static List<Setting> choices() {
            return List.of(POINT, COMMA);
        }
    }

    DecimalMark(Setting setting, char delimiter) {
        this.setting = setting;
        semicolons = delimiter == ';';
    }

    String normalise(String name, String cell) {
        if (cell.indexOf(',') < 0) {
            boolean commas = setting == Setting.COMMA || sawComma;
            if (!commas || !POINT_GROUPS.matcher(cell).matches()) {
                return cell;
            }
            if (setting == Setting.UNSAID) {
                throw ambiguous(name, cell);
            }
            return cell.replace(".", "");
        }
        boolean decimal = setting != Setting.POINT && WITH_COMMA.matcher(cell).matches();
        boolean groups = setting != Setting.COMMA && COMMA_GROUPS.matcher(cell).matches();
        // Semicolons are what spreadsheets write where the comma is the decimal mark.
        if (decimal && groups && !semicolons && !sawComma) {
            throw ambiguous(name, cell);
        }
        sawComma |= decimal;
        return decimal ? cell.replace(".", "").replace(',', '.') : groups ? cell.replace(",", "") : cell;
    }

    private static AmbiguousException ambiguous(String name, String cell) {
        return new AmbiguousException(name + " is " + Row.quote(cell)
                + ", whose mark may be a decimal one or group thousands: set input.decimal to point or comma");
    }
}
