package dev.steelyard.models;

import dev.steelyard.models.internal.Checks;
import dev.steelyard.models.internal.Kinematic;
import dev.steelyard.models.internal.Matrices;
import java.util.List;

/** The catalogue of sensors. Each is named after its factory until {@link Sensor#named} renames it. */
public final class Sensors {
    private Sensors() {}

    /** The function of a Gaussian sensor. */
    @FunctionalInterface
    public interface Mean {
        /** Writes every entry of h(state) into {@code expected}. */
        void apply(double[] state, Reading reading, double[] expected);
    }

    /** The whole of a general sensor. */
    @FunctionalInterface
    public interface Likelihood {
        /** ln p(reading | state). A missing component is NaN. */
        double logLikelihood(double[] state, Reading reading);
    }

    /** Reads the positions of a random walk, or of a constant velocity or acceleration, each with noise sd. */
    public static LinearSensor position(Motion motion, double sd) {
        if (!(motion instanceof Kinematic kinematic)) {
            throw new IllegalArgumentException(
                    "this motion does not say which states are positions: name them in Sensors.direct");
        }
        return direct(motion, motion.states().subList(0, kinematic.axes()), sd).named("position");
    }

    /** Reads the named states, each with independent noise of standard deviation sd. */
    public static LinearSensor direct(Motion motion, List<String> states, double sd) {
        return direct(motion, states, isotropic(states.size(), sd));
    }

    /** Reads the named states, with the noise covariance R. */
    public static LinearSensor direct(Motion motion, List<String> states, double[][] r) {
        return new LinearSensor(selecting(motion, states), SensorSettings.of("direct", states, r, null));
    }

    /** y = H x + N(0, R). The components are y0, y1 and so on. */
    public static LinearSensor linear(double[][] h, double[][] r) {
        SensorSettings settings = SensorSettings.of("linear", Checks.numbered("y", h.length), r, null);
        return new LinearSensor(Checks.matrix("H", h, h.length, h[0].length), settings);
    }

    /**
     * Reads latitude and longitude, in degrees, of a point whose first two states are metres east and north on the
     * plane. The noise, the offset, innovations and explanations are all east and north, in metres.
     */
    public static LinearSensor latLon(Motion motion, TangentPlane plane, double sd) {
        if (motion.states().size() < 2) {
            throw new IllegalArgumentException("latitude and longitude need two states, east and north");
        }
        List<String> states = motion.states().subList(0, 2);
        return new LinearSensor(
                selecting(motion, states), SensorSettings.of("lat-lon", states, isotropic(2, sd), plane));
    }

    /** A count with rate exp(state). */
    public static Sensor poisson(Motion motion, String state) {
        return new PoissonSensor(Checks.indexOf(state, motion.states()));
    }

    /** A return drawn from N(0, exp(state)). */
    public static Sensor volatility(Motion motion, String state) {
        return new VolatilitySensor(Checks.indexOf(state, motion.states()));
    }

    /** y = h(x) + N(0, R). */
    public static GaussianSensor gaussian(List<String> components, Mean h, double[][] r) {
        return new GaussianSensor(h, SensorSettings.of("gaussian", components, r, null));
    }

    /** Any sensor that has a log-likelihood. To simulate it too, implement {@link Sensor} instead. */
    public static Sensor general(List<String> components, Likelihood likelihood) {
        return new OwnGeneral("general", Checks.names("components", components), likelihood);
    }

    private static double[][] isotropic(int size, double sd) {
        return Matrices.scalar(size, Checks.nonNegative("sd", sd) * sd);
    }

    private static double[][] selecting(Motion motion, List<String> states) {
        double[][] h = new double[states.size()][motion.states().size()];
        for (int i = 0; i < h.length; i++) {
            h[i][Checks.indexOf(states.get(i), motion.states())] = 1;
        }
        return h;
    }

    private record OwnGeneral(String name, List<String> components, Likelihood likelihood) implements Sensor {
        @Override
        public double logLikelihood(double[] state, Reading reading) {
            return likelihood.logLikelihood(state, reading);
        }
    }
}
