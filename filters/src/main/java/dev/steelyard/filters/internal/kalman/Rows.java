package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.internal.Biases;
import dev.steelyard.models.internal.Ldl;
import dev.steelyard.models.internal.Measurement;

/**
 * A reading as independent scalar ones. With R = L D L', the rows L^-1 H read the innovations L^-1 e with the
 * variances D. They are rebuilt only when R's factors change.
 */
public final class Rows {
    private static final double ROUNDING = 16 * Math.ulp(1.0);

    /** H over all of the model's states, by component. */
    public final double[][] h;
    /** L^-1 H, by place in the order of elimination. */
    public final double[][] independent;
    /** L^-1 e, likewise. */
    public final double[] innovation;
    /** The gain that each scalar update used. */
    public final double[][] gain;

    final Channel channel;
    final Measurement measurement;
    final Ldl noise;

    private long version = -1;

    Rows(Model model, Channel channel) {
        this.channel = channel;
        measurement = channel.measurement();
        noise = measurement.factors;
        h = Biases.extendedMatrix(model, (LinearSensor) channel.sensor);
        independent = new double[channel.size][model.states().size()];
        innovation = new double[channel.size];
        gain = new double[channel.size][model.states().size()];
    }

    /** Catches up with the R in use. */
    void refresh() {
        if (version != measurement.version()) {
            decorrelateRows();
            version = measurement.version();
        }
    }

    /** Finds the innovation at place k, after those of the earlier places. */
    double innovate(int k, Gaussian predicted, Kernel kernel) {
        int i = noise.order[k];
        double part = measurement.values[i] - kernel.dot(h[i], predicted.mean);
        channel.outcome.innovation[i] = predicted.determines(h[i]) ? part : Double.NaN;
        for (int j = 0; j < k; j++) {
            part -= noise.lower[i][j] * innovation[j];
        }
        innovation[k] = part;
        return part;
    }

    /** The size of the terms that make up the k-th innovation, to which its rounding error is relative. */
    double magnitude(int k, double[] mean) {
        double[] sizes = new double[k + 1];
        for (int place = 0; place <= k; place++) {
            int i = noise.order[place];
            sizes[place] = Math.abs(measurement.values[i]);
            for (int s = 0; s < mean.length; s++) {
                sizes[place] += Math.abs(h[i][s] * mean[s]);
            }
            for (int j = 0; j < place; j++) {
                sizes[place] += Math.abs(noise.lower[i][j]) * sizes[j];
            }
        }
        return sizes[k];
    }

    private void decorrelateRows() {
        for (int k = 0; k < noise.count(); k++) {
            int i = noise.order[k];
            for (int s = 0; s < h[i].length; s++) {
                double entry = h[i][s];
                for (int j = 0; j < k; j++) {
                    entry -= noise.lower[i][j] * independent[j][s];
                }
                // An exact reading that repeats others must see nothing, not their rounding error.
                boolean cancelled = noise.variance[k] == 0 && Math.abs(entry) <= ROUNDING * Math.abs(h[i][s]);
                independent[k][s] = cancelled ? 0 : entry;
            }
        }
    }
}
