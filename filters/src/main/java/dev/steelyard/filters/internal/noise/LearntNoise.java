package dev.steelyard.filters.internal.noise;

import dev.steelyard.filters.internal.Bytes;
import java.nio.ByteBuffer;

/** R ~ InverseWishart(nu, Psi), kept as its mean R = Psi / w and its weight w = nu - d - 1. */
public final class LearntNoise {
    /** The mean, flat. */
    public final double[] r;

    double weight;
    long readings;

    LearntNoise(double[] r, double weight, long readings) {
        this.r = r;
        this.weight = weight;
        this.readings = readings;
    }

    static LearntNoise read(ByteBuffer bytes, int size) {
        double[] r = new double[size * size];
        Bytes.get(bytes, r);
        return new LearntNoise(r, bytes.getDouble(), bytes.getLong());
    }

    /** The weight that is left when the next reading comes. */
    double keptWeight(Learning learning) {
        return learning.kept(readings + 1) * weight;
    }

    /** w <- rho w + 1;  R <- R + (B - R) / w, for the flat scatter B of one more reading. */
    void absorb(double[] scatter, Learning learning) {
        weight = keptWeight(learning) + 1;
        readings++;
        for (int i = 0; i < r.length; i++) {
            r[i] += (scatter[i] - r[i]) / weight;
        }
    }

    LearntNoise copy() {
        return new LearntNoise(r.clone(), weight, readings);
    }

    void write(Bytes bytes) {
        bytes.put(r).put(weight).putLong(readings);
    }
}
