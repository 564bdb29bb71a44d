package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.internal.Biases;
import dev.steelyard.models.internal.Ldl;
import dev.steelyard.models.internal.Measurement;

/**
 * A reading as independent scalar ones. With R = L D L', the rows L^-1 H read the innovations L^-1 e with the
 * variances D. They are rebuilt only when R's factors change.
 */
public final class Scalars {
    private static final double ROUNDING = 16 * Math.ulp(1.0);

    /** H over all of the model's states, by component. */
    public final double[][] h;
    /** L^-1 H, by place in the order of elimination. */
    public final double[][] independent;
    /** L^-1 e, likewise. */
    public final double[] innovation;
    /** The reading less its prediction, by component; NaN where either is unknown. */
    final double[] residual;
    /** The gain that each scalar update used. */
    public final double[][] gain;

    final Channel channel;
    final Measurement measurement;
    final Ldl noise;

    private long version = -1;

    Scalars(Model model, Channel channel) {
        this.channel = channel;
        measurement = channel.measurement();
        noise = measurement.factors;
        h = Biases.extendedMatrix(model, (LinearSensor) channel.sensor);
        independent = new double[channel.size][model.states().size()];
        innovation = new double[channel.size];
        residual = new double[channel.size];
        gain = new double[channel.size][model.states().size()];
    }

    /** The factors of the noise that the scalars have. */
    public Ldl noise() {
        return noise;
    }

    public Sensor sensor() {
        return channel.sensor;
    }

    /** Finds the innovations of the reading in hand against this prediction. */
    void prepare(Gaussian predicted, Kernel kernel) {
        if (version != measurement.version()) {
            decorrelateRows();
            version = measurement.version();
        }
        for (int k = 0; k < noise.count(); k++) {
            int i = noise.order[k];
            double part = measurement.values[i] - kernel.dot(h[i], predicted.mean);
            residual[i] = predicted.determines(h[i]) ? part : Double.NaN;
            for (int j = 0; j < k; j++) {
                part -= noise.lower[i][j] * innovation[j];
            }
            innovation[k] = part;
        }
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
