package dev.steelyard.filters.internal.particle;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shares the tiles of a cloud among threads of the common pool. With one thread it allocates nothing. */
final class Crew {
    private final int tiles;
    private final Workspace[] spaces;
    // The last tile may be shorter than the others.
    private final Workspace lastSpace;
    private final @Nullable RuntimeException[] failures;

    /** What is done to each tile. */
    @FunctionalInterface
    interface Task {
        void run(int tile, Workspace space);
    }

    Crew(int particles, int threads, IntFunction<Workspace> spaceOfLength) {
        tiles = Tiles.count(particles);
        spaces = new Workspace[Math.min(threads, tiles)];
        Arrays.setAll(spaces, thread -> spaceOfLength.apply(Tiles.length(0, particles)));
        lastSpace = spaceOfLength.apply(Tiles.length(tiles - 1, particles));
        failures = new RuntimeException[spaces.length];
    }

    /** Runs the task on every tile. If it fails, the first tile's failure is thrown once all threads have stopped. */
    void forEachTile(Task task) {
        if (spaces.length == 1) {
            work(0, task);
        } else {
            IntStream.range(0, spaces.length).parallel().forEach(thread -> work(thread, task));
        }
        for (RuntimeException failure : failures) {
            if (failure != null) {
                throw failure;
            }
        }
    }

    private void work(int thread, Task task) {
        failures[thread] = null;
        try {
            for (int tile = thread * tiles / spaces.length; tile < (thread + 1) * tiles / spaces.length; tile++) {
                task.run(tile, tile == tiles - 1 ? lastSpace : spaces[thread]);
            }
        } catch (RuntimeException e) {
            failures[thread] = e;
        }
    }
}
