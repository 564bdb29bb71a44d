package dev.steelyard.bench.internal.compare;

import dev.steelyard.bench.internal.tracks.Data;
import dev.steelyard.bench.internal.tracks.Track;
import dev.steelyard.filters.Filters;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs every filter on every track. Laps run on any thread, but are added up in order. */
public final class Contest {
    // The tracks whose laps are held at once.
    private static final int WAVE = 1024;
    private static final double LOST_FACTOR = 5;
    private static final int MOST_THREADS = 1024;

    private final Rules rules;
    private long lapsDone;

    /** Refuses rules with no filter. */
    public Contest(Rules rules) {
        if (rules.filters.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to compare: add a filter");
        }
        this.rules = rules;
    }

    /** The standings on these data. */
    public Results on(Data data) {
        Cuts cuts = new Cuts(data, rules.skip);
        List<Tally> tallies = rules.filters.entrySet().stream()
                .map(filter -> new Entrant(filter.getKey(), filter.getValue(), rules.model, data.scored(), false))
                .map(entrant -> new Tally(entrant, cuts, data.count()))
                .toList();
        if (tallies.stream().allMatch(tally -> tally.entrant.refusal != null)) {
            throw new IllegalArgumentException("none of the filters can run the model. "
                    + tallies.stream().map(Tally::toString).collect(Collectors.joining(". ")));
        }
        Optional<Tally> oracle = data.oracle()
                .map(truth -> new Entrant("oracle", Filters.kalman(), truth, data.scored(), true))
                .map(entrant -> new Tally(entrant, cuts, data.count()));
        List<Tally> running = Stream.concat(tallies.stream(), oracle.stream())
                .filter(tally -> tally.entrant.refusal == null)
                .toList();
        double[] bound = race(running, data, cuts);
        double lostBeyond = Double.isNaN(rules.lostBeyond) ? usualLimit(running) : rules.lostBeyond;
        running.forEach(tally -> tally.lostBeyond = lostBeyond);
        if (rules.timed) {
            Stopwatch.time(tallies, data);
        }
        Sums least = new Sums(cuts.stretches());
        for (int step = cuts.skip; step < bound.length; step++) {
            if (!Double.isNaN(bound[step])) {
                least.add((step - cuts.skip) / cuts.stretch, bound[step]);
            }
        }
        return new Results(
                Setting.of(data, cuts, lostBeyond, rules.model.warnings()), tallies, oracle.orElse(null), least);
    }

    /** Fills the tallies, and returns the bound, which is worked out meanwhile. */
    private double[] race(List<Tally> tallies, Data data, Cuts cuts) {
        // A world that cannot be simulated at all says so at once.
        data.get(0);
        ForkJoinPool pool = new ForkJoinPool(Math.min(rules.threads, MOST_THREADS));
        try {
            CompletableFuture<double[]> bound = CompletableFuture.supplyAsync(data::bound, pool);
            for (int first = 0; first < data.count(); first += WAVE) {
                List<CompletableFuture<List<Lap>>> wave = IntStream.range(first, Math.min(data.count(), first + WAVE))
                        .mapToObj(track -> CompletableFuture.supplyAsync(() -> laps(tallies, data, track, cuts), pool))
                        .toList();
                for (int i = 0; i < wave.size(); i++) {
                    List<Lap> laps = wave.get(i).join();
                    for (int j = 0; j < laps.size(); j++) {
                        tallies.get(j).add(first + i, laps.get(j));
                    }
                }
            }
            return bound.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdownNow();
        }
    }

    // The filters are shared out too, as a file may have only one track.
    private List<Lap> laps(List<Tally> tallies, Data data, int index, Cuts cuts) {
        Track track = data.get(index);
        return tallies.parallelStream()
                .map(tally -> {
                    Lap lap = new Lap(tally.entrant, track, cuts.blocksOf(index), cuts);
                    countLap((double) tallies.size() * data.count());
                    return lap;
                })
                .toList();
    }

    private synchronized void countLap(double total) {
        rules.progress.accept(++lapsDone / total);
    }

    private static double usualLimit(List<Tally> tallies) {
        return LOST_FACTOR
                * tallies.stream()
                        .mapToDouble(Tally::typicalError)
                        .filter(error -> error > 0)
                        .min()
                        .orElse(Double.NaN);
    }
}
