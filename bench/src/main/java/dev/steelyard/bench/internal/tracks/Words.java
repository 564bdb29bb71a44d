package dev.steelyard.bench.internal.tracks;

import dev.steelyard.bench.Figure;
import dev.steelyard.filters.internal.Figures;
import java.util.List;
import java.util.Locale;

/** Small pieces of English. */
public final class Words {
    private Words() {}

    /** Such as "1 run" and "1,000 runs". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Such as "a, b and c". */
    public static String list(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** A figure with no digit beyond its standard error's second, even before the point. */
    public static String figure(Figure figure) {
        if (!(figure.error() >= 100 && Double.isFinite(figure.value() + figure.error()))) {
            return figure.toString();
        }
        double place = Math.pow(10, Math.floor(Math.log10(figure.error())) - 1);
        return Figures.of(Math.rint(figure.value() / place) * place, 12) + " +/- " + Figures.of(figure.error(), 2);
    }

    /** A time in the unit that suits it. */
    public static String time(double seconds) {
        List<String> units = List.of("ns", "us", "ms", "s");
        int unit = (int) Math.max(0, Math.min(3, Math.floor(Math.log10(seconds * 1.006) / 3) + 3));
        return Figures.of(seconds * Math.pow(1000, 3 - unit), 2) + " " + units.get(unit);
    }
}
