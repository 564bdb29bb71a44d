package dev.steelyard.filters.internal.kalman;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.filters.internal.Estimate;
import dev.steelyard.models.Model;
import dev.steelyard.models.Prior;
import dev.steelyard.models.internal.Initial;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Ud;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** N(mean, U D U'), and during a diffuse start the directions in which nothing is known yet. */
public final class Gaussian implements Estimate {
    public final double[] mean;
    public final double[] ud;

    @Nullable
    Unknown unknown;

    /** N(0, 0). */
    public Gaussian(int size) {
        this(new double[size], new double[Ud.length(size)], null);
    }

    private Gaussian(double[] mean, double[] ud, @Nullable Unknown unknown) {
        this.mean = mean;
        this.ud = ud;
        this.unknown = unknown;
    }

    /** A prior of the model's motion, extended with its biases. */
    public static Gaussian of(Model model, Prior prior) {
        Initial initial = Initial.of(model, prior);
        return new Gaussian(
                initial.mean, Ud.factor(initial.covariance), Unknown.first(initial.diffuse, initial.mean.length));
    }

    public static Gaussian read(ByteBuffer bytes, int size) {
        Gaussian gaussian = new Gaussian(size);
        Bytes.get(bytes, gaussian.mean);
        Bytes.get(bytes, gaussian.ud);
        gaussian.unknown = Unknown.read(bytes, size);
        return gaussian;
    }

    /** The Gaussian with a determined estimate's mean and covariance. */
    public static Gaussian matching(Estimate estimate, int size) {
        double[] mean = new double[size];
        Arrays.setAll(mean, estimate::mean);
        double[] covariance = new double[size * size];
        Arrays.setAll(covariance, at -> estimate.covariance(at / size, at % size));
        return new Gaussian(mean, Ud.factor(Matrices.rows(covariance, size)), null);
    }

    /** Becomes the other, which may be this one, with its covariance times a factor. */
    public void set(Gaussian other, double factor) {
        if (other != this) {
            System.arraycopy(other.mean, 0, mean, 0, mean.length);
            System.arraycopy(other.ud, 0, ud, 0, ud.length);
            unknown = other.unknown;
        }
        for (int j = 0; factor != 1 && j < mean.length; j++) {
            ud[Ud.at(j, j)] *= factor;
        }
    }

    // Storing a reference costs the collector's barrier, so it is done only on a change.
    void setUnknown(@Nullable Unknown directions) {
        if (unknown != directions) {
            unknown = directions;
        }
    }

    public boolean isDetermined() {
        return unknown == null;
    }

    /** Whether the combination h of the states is determined. */
    public boolean determines(double[] h) {
        return unknown == null || !unknown.isSeenBy(h);
    }

    @Override
    public Gaussian copy() {
        return new Gaussian(mean.clone(), ud.clone(), unknown);
    }

    @Override
    public double mean(int state) {
        return isOpen(state) ? Double.NaN : mean[state];
    }

    @Override
    public double covariance(int row, int column) {
        return isOpen(row) || isOpen(column) ? Double.NaN : Ud.entry(ud, mean.length, row, column);
    }

    @Override
    public void write(Bytes bytes) {
        Unknown.write(unknown, bytes.put(mean).put(ud));
    }

    private boolean isOpen(int state) {
        return unknown != null && unknown.moves(state);
    }
}
