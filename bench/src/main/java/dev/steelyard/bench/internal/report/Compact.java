package dev.steelyard.bench.internal.report;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Drops the digits that no chart could show, and orders the fields, so that the same content gives the same bytes. */
final class Compact {
    private static final int DIGITS = 6;
    // Powers of ten are exact in a double up to here.
    private static final int MOST_PLACES = 22;

    private Compact() {}

    /** A copy of maps and lists in which each array of numbers is rounded. */
    static Object of(Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, Object> sorted = new TreeMap<>();
            map.forEach((name, field) -> sorted.put(name.toString(), of(field)));
            return sorted;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Compact::of).toList();
        }
        return value instanceof double[] numbers ? rounded(numbers) : value;
    }

    /** Six digits of each number or of the interquartile range, whichever is finer: timestamps differ only at the end. */
    static double[] rounded(double[] numbers) {
        double[] sorted =
                Arrays.stream(numbers).filter(Double::isFinite).sorted().toArray();
        double spread = sorted.length == 0 ? 0 : sorted[3 * sorted.length / 4] - sorted[sorted.length / 4];
        return Arrays.stream(numbers)
                .map(number -> {
                    double size = spread > 0 ? Math.min(spread, Math.abs(number)) : Math.abs(number) / 1e6;
                    double places = Math.max(0, DIGITS - Math.ceil(Math.log10(size)));
                    double scale = Math.pow(10, places);
                    return places <= MOST_PLACES ? Math.rint(number * scale) / scale : number;
                })
                .toArray();
    }
}
