package dev.steelyard.filters.internal.particle;

import dev.steelyard.filters.internal.Setup;
import dev.steelyard.models.Model;
import dev.steelyard.models.internal.Mover;
import dev.steelyard.models.internal.RandomStream;
import org.jspecify.annotations.Nullable;

/** One thread's scratch space for tiles of one length. */
final class Workspace {
    final RandomStream random = new RandomStream();
    final Mover mover;
    final double[][] gathered;
    final double[][] residuals;
    final double[] draws;
    /** By sensor, for those that guide or look ahead. */
    final @Nullable Guide[] guides;

    final @Nullable Marginal marginal;

    Workspace(Setup setup, Refinements refinements, Split split, @Nullable GaussianScorer[] scorers, int length) {
        Model model = setup.model();
        mover = Mover.of(model);
        gathered = new double[split.columns()][length];
        residuals = new double[setup.widest()][length];
        draws = new double[length];
        guides = new Guide[scorers.length];
        for (GaussianScorer scorer : scorers) {
            if ((refinements.guided() || refinements.auxiliary())
                    && scorer != null
                    && Guide.suits(model, scorer.channel)) {
                guides[scorer.channel.index] = new Guide(model, scorer, length);
            }
        }
        marginal = split.linear.length == 0 ? null : new Marginal(model, split, scorers, length);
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
