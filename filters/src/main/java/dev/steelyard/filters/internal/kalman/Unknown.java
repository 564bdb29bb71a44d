package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.models.internal.Matrices;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directions A of an exact diffuse start: the state is a Gaussian plus A z, with a flat prior on z. Each reading
 * that sees one of them is spent on removing it. Immutable; null stands for no directions.
 *
 * <p>A sum that cancels to rounding error is made exactly zero. That test is relative to the sum's own terms, so it
 * does not depend on the states' units.
 */
final class Unknown {
    private static final double CANCELLED = 1e-11;

    private final double[][] directions;

    private Unknown(double[][] directions) {
        this.directions = directions;
    }

    /** The first so many states. */
    static @Nullable Unknown first(int count, int size) {
        return of(Arrays.stream(Matrices.scalar(size, 1)).limit(count));
    }

    static @Nullable Unknown read(ByteBuffer bytes, int size) {
        int count = bytes.getInt();
        if (count == 0) {
            return null;
        }
        double[][] directions = new double[count][size];
        for (double[] direction : directions) {
            Bytes.get(bytes, direction);
        }
        return new Unknown(directions);
    }

    static void write(@Nullable Unknown unknown, Bytes bytes) {
        bytes.putInt(unknown == null ? 0 : unknown.directions.length);
        if (unknown != null) {
            Arrays.stream(unknown.directions).forEach(bytes::put);
        }
    }

    boolean moves(int state) {
        for (double[] direction : directions) {
            if (direction[state] != 0) {
                return true;
            }
        }
        return false;
    }

    boolean isSeenBy(double[] h) {
        return Arrays.stream(directions).anyMatch(direction -> dot(h, 0, direction) != 0);
    }

    /** F A. */
    @Nullable
    Unknown movedBy(double[] f) {
        return of(Arrays.stream(directions).map(direction -> {
            double[] moved = new double[direction.length];
            Arrays.setAll(moved, i -> dot(f, i * direction.length, direction));
            return moved;
        }));
    }

    /** Writes K = a / (h a), for the direction a that h sees best, and returns the directions that h does not see. */
    @Nullable
    Unknown spend(double[] h, double[] gain) {
        double[] pivot = Collections.max(
                Arrays.asList(directions), Comparator.comparingDouble(direction -> Math.abs(dot(h, 0, direction))));
        double seen = dot(h, 0, pivot);
        Arrays.setAll(gain, i -> pivot[i] / seen);
        return of(Arrays.stream(directions).map(direction -> {
            double along = dot(h, 0, direction);
            double[] rest = new double[direction.length];
            Arrays.setAll(rest, i -> flushed(direction[i] - along * gain[i], Math.abs(direction[i])));
            return rest;
        }));
    }

    // Only the span matters: drop zero directions, and rescale the others exactly so that they cannot overflow.
    private static @Nullable Unknown of(Stream<double[]> directions) {
        double[][] kept = directions
                .filter(direction -> largest(direction) != 0)
                .map(direction -> {
                    int exponent = Math.getExponent(largest(direction));
                    return Arrays.stream(direction)
                            .map(entry -> Math.scalb(entry, -exponent))
                            .toArray();
                })
                .toArray(double[][]::new);
        return kept.length == 0 ? null : new Unknown(kept);
    }

    private static double largest(double[] direction) {
        return Arrays.stream(direction).map(Math::abs).max().orElse(0);
    }

    private static double dot(double[] row, int start, double[] direction) {
        double sum = 0;
        double size = 0;
        for (int i = 0; i < direction.length; i++) {
            sum += row[start + i] * direction[i];
            size += Math.abs(row[start + i] * direction[i]);
        }
        return flushed(sum, size);
    }

    private static double flushed(double sum, double size) {
        return Math.abs(sum) <= CANCELLED * size ? 0 : sum;
    }
}
