package dev.steelyard.bench.accuracy;

import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensors;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** One simulated run of a world, with the squared error of a Kalman filter that knows all that went wrong. */
final class Voyage {
    private static final double KICK = 20;
    private static final double OUTLIER = 30;
    // R's eigenvectors make the model two independent axes, so the oracle is two small filters, written out here.
    private static final double ANGLE = Math.PI / 8;
    private static final double[] VARIANCES = {3 + Math.sqrt(2), 3 - Math.sqrt(2)};

    final double[][] readings = new double[World.STEPS][];
    final double[][] truths = new double[World.STEPS][];
    final double[] oracleSquares = new double[World.STEPS];

    Voyage(World world, RandomGenerator random) {
        Axis[] axes = {new Axis(random), new Axis(random)};
        double[] kick = turned(KICK, -KICK, -ANGLE);
        for (int step = 0; step < World.STEPS; step++) {
            double scale = world.noiseScaleAt(step, random);
            boolean outlier = world.hasOutlierAt(step, random);
            double[] away = turned(OUTLIER, 0, random.nextDouble(2 * Math.PI));
            double[] reading = new double[2];
            for (int i = 0; i < 2; i++) {
                if (step > 0) {
                    axes[i].move(random);
                }
                if (world.manoeuvreAt(step) >= 0) {
                    axes[i].kick(kick[i], world.manoeuvreAt(step));
                }
                reading[i] = axes[i].x + Math.sqrt(scale * VARIANCES[i]) * (outlier ? away[i] : random.nextGaussian());
                if (!outlier) {
                    axes[i].weigh(reading[i], scale * VARIANCES[i]);
                }
                oracleSquares[step] += Math.pow(axes[i].meanX - axes[i].x, 2);
            }
            readings[step] = turned(reading[0], reading[1], ANGLE);
            truths[step] = turned(axes[0].x, axes[1].x, ANGLE);
        }
    }

    /** The model as a filter is told it, with R and Q wrong by these factors. */
    static Model model(double r, double q) {
        LinearMotion motion = Motions.constantVelocity(2, q * World.Q);
        double[][] noise = Stream.of(World.R)
                .map(row -> new double[] {r * row[0], r * row[1]})
                .toArray(double[][]::new);
        Prior prior = Prior.independent(new double[4], new double[] {10, 10, 2, 2});
        return Model.of(motion, prior, Sensors.position(motion, 1).withNoise(noise));
    }

    private static double[] turned(double x, double y, double angle) {
        return new double[] {x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)};
    }

    /** The truth along one axis, and the oracle's mean and covariance. */
    private static final class Axis {
        private double x;
        private double v;
        private double meanX;
        private double meanV;
        private double xx = 100;
        private double xv;
        private double vv = 4;

        Axis(RandomGenerator random) {
            x = random.nextGaussian(0, 10);
            v = random.nextGaussian(0, 2);
        }

        void move(RandomGenerator random) {
            double change = random.nextGaussian(0, Math.sqrt(World.Q));
            x += v + change / 2 + random.nextGaussian(0, Math.sqrt(World.Q / 12));
            v += change;
            meanX += meanV;
            xx += 2 * xv + vv + World.Q / 3;
            xv += vv + World.Q / 2;
            vv += World.Q;
        }

        void kick(double change, double secondsAgo) {
            x += change * secondsAgo;
            v += change;
            xx += KICK * KICK * secondsAgo * secondsAgo;
            xv += KICK * KICK * secondsAgo;
            vv += KICK * KICK;
        }

        void weigh(double reading, double variance) {
            double s = xx + variance;
            double e = reading - meanX;
            meanX += xx / s * e;
            meanV += xv / s * e;
            vv -= xv * xv / s;
            xv *= variance / s;
            xx *= variance / s;
        }
    }
}
