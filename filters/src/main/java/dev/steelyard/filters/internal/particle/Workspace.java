package dev.steelyard.filters.internal.particle;

import dev.steelyard.models.Model;
import dev.steelyard.models.internal.Mover;
import dev.steelyard.models.internal.RandomStream;

/** One thread's scratch space for tiles of one length. */
final class Workspace {
    final RandomStream random = new RandomStream();
    final Mover mover;
    final double[][] gathered;
    final double[][] residuals;

    Workspace(Model model, int length) {
        mover = Mover.of(model);
        gathered = new double[model.states().size()][length];
        int widest = model.sensors().stream().mapToInt(each -> each.components().size()).max().orElseThrow();
        residuals = new double[widest][length];
    }

    /** The columns of one tile's ancestors. */
    double[][] gather(double[][][] states, int[] ancestors, int tile) {
        int first = tile << Tiles.SHIFT;
        int length = gathered[0].length;
        // Ancestors are in order, so they come in a few runs that each lie in one tile.
        for (int start = 0, end = 0; start < length; start = end) {
            int source = ancestors[first + start] >> Tiles.SHIFT;
            end = endOfRun(ancestors, first + start, first + length, (source + 1) << Tiles.SHIFT) - first;
            for (int s = 0; s < gathered.length; s++) {
                double[] from = states[source][s];
                double[] to = gathered[s];
                for (int p = start; p < end; p++) {
                    to[p] = from[ancestors[first + p] & (Tiles.SIZE - 1)];
                }
            }
        }
        return gathered;
    }

    private static int endOfRun(int[] sorted, int from, int to, int limit) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < limit) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
