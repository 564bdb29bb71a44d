package dev.steelyard.streams.internal.drafting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A sample's rows, parted into tracks.
 *
 * @param key the columns that name a row's track
 * @param tracks each track's rows, in the file's order
 */
record Grouping(List<Column> key, List<int[]> tracks) {
    /** Words for what identifies a thing. */
    static final String IDS = "id ids uid uuid key name serial mmsi imo icao callsign vin mac";

    private static final String THINGS =
            "device sensor station site node machine vehicle ship boat unit track series symbol ticker host subject";
    private static final int MOST_TRIED = 20;
    // A key that has nothing else to show for it must make a reading this many times smoother.
    private static final double SMOOTHER = 3;

    static Grouping by(List<Column> key, int rows) {
        Map<List<String>, List<Integer>> tracks = new LinkedHashMap<>();
        for (int row = 0; row < rows; row++) {
            int at = row;
            List<String> name = key.stream().map(column -> column.cells.get(at)).toList();
            if (!name.contains("")) {
                tracks.computeIfAbsent(name, unseen -> new ArrayList<>()).add(row);
            }
        }
        return new Grouping(
                key,
                tracks.values().stream()
                        .map(track -> track.stream().mapToInt(Integer::intValue).toArray())
                        .toList());
    }

    /** By up to two of these columns: those that are named as keys, put the times in order, or smooth the readings. */
    static Grouping find(List<Column> columns, List<Column> readings, double[] seconds) {
        Grouping none = by(List.of(), seconds.length);
        List<Column> numeric =
                readings.stream().filter(Column::isNumeric).limit(MOST_TRIED).toList();
        List<Column> candidates = columns.stream()
                .filter(column -> column.isFull() && (!column.isNumeric() || column.isWhole()))
                .filter(column -> numeric.stream().anyMatch(other -> other != column))
                .sorted(Comparator.comparing(column -> !isNamed(column)))
                .limit(MOST_TRIED)
                .toList();
        Comparator<Grouping> best = Comparator.<Grouping>comparingLong(each -> each.clashes(seconds))
                .thenComparing(each -> !isNamed(each.key.get(0)))
                .thenComparingDouble(each -> each.roughnessBeside(none, numeric));
        Grouping one = none.refinements(candidates, seconds.length)
                .filter(each -> isNamed(each.key.get(0))
                        || each.mends(none, seconds)
                        || (!each.key.get(0).isNumeric() && each.roughnessBeside(none, numeric) < 1 / SMOOTHER))
                .min(best)
                .orElse(none);
        return one.refinements(candidates, seconds.length)
                .filter(each -> each.mends(one, seconds) && !each.key.containsAll(numeric))
                .min(best)
                .orElse(one);
    }

    /** The changes in these values from each row to the next of its track. */
    DoubleStream steps(double[] values) {
        return tracks.stream().flatMapToDouble(track -> {
            double[] known = IntStream.of(track)
                    .mapToDouble(row -> values[row])
                    .filter(Double::isFinite)
                    .toArray();
            return IntStream.range(1, known.length).mapToDouble(i -> known[i] - known[i - 1]);
        });
    }

    /** How far each row's time is past the newest of its track so far. */
    DoubleStream gains(double[] seconds) {
        DoubleStream.Builder gains = DoubleStream.builder();
        for (int[] track : tracks) {
            double newest = Double.NEGATIVE_INFINITY;
            for (int row : track) {
                gains.add(seconds[row] - newest);
                newest = seconds[row] > newest ? seconds[row] : newest;
            }
        }
        return gains.build().filter(Double::isFinite);
    }

    private static boolean isNamed(Column column) {
        return column.isCalled(IDS)
                || (column.isCalled(THINGS) && (!column.isNumeric() || column.name.matches("\\p{L}\\p{Ll}*")));
    }

    /** With one more column in the key, so long as tracks have two rows on average. */
    private Stream<Grouping> refinements(List<Column> candidates, int rows) {
        return candidates.stream()
                .filter(column -> !key.contains(column))
                .map(column -> by(Stream.concat(key.stream(), Stream.of(column)).toList(), rows))
                .filter(each -> 2 * each.tracks.size() <= rows);
    }

    private long clashes(double[] seconds) {
        return steps(seconds).filter(step -> step <= 0).count();
    }

    // Tracks that share a span of time clash at least once each. Any column would part a few repeated times.
    private boolean mends(Grouping coarser, double[] seconds) {
        long before = coarser.clashes(seconds);
        int added = tracks.size() - coarser.tracks.size();
        return added > 0 && before >= added && clashes(seconds) <= (1 - Column.MOST) * before;
    }

    /** The mean step of the reading that gains most, as a share of what it was. */
    private double roughnessBeside(Grouping coarser, List<Column> readings) {
        return readings.stream()
                .filter(column -> !key.contains(column))
                .mapToDouble(column -> roughness(column) / coarser.roughness(column))
                .filter(share -> share > 0)
                .min()
                .orElse(1);
    }

    private double roughness(Column column) {
        return steps(column.numbers).map(Math::abs).average().orElse(0);
    }
}
