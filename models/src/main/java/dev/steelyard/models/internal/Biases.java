package dev.steelyard.models.internal;

import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Sensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.MatrixFeatures_DDRM;

/** The constant states that sensors' unknown biases add to a model. */
public final class Biases {
    private static final double RANK_TOLERANCE = 1e-9;

    private Biases() {}

    /** One component's bias. */
    public record Bias(Sensor sensor, int component, double sd) {
        /** The name of its state. */
        public String state() {
            return sensor.components().get(component) + "_bias";
        }
    }

    /** The biases, in the order of their states. */
    public static List<Bias> of(List<Sensor> sensors) {
        List<Bias> biases = new ArrayList<>();
        for (Sensor sensor : sensors) {
            double[] sd = sensor instanceof GaussianSensor gaussian ? gaussian.biasSd() : new double[0];
            for (int i = 0; i < sd.length; i++) {
                if (sd[i] > 0) {
                    biases.add(new Bias(sensor, i, sd[i]));
                }
            }
        }
        return biases;
    }

    /** For each of a sensor's components, the index of its bias among the model's states, or -1. */
    public static int[] indices(Model model, Sensor sensor) {
        int[] indices = new int[sensor.components().size()];
        Arrays.fill(indices, -1);
        for (Bias bias : of(List.of(sensor))) {
            indices[bias.component] = model.states().indexOf(bias.state());
        }
        return indices;
    }

    /** [H J]: a sensor's matrix over all of the model's states, with J placing each bias on its component. */
    public static double[][] extendedMatrix(Model model, LinearSensor sensor) {
        double[][] h = sensor.matrix();
        int[] indices = indices(model, sensor);
        for (int i = 0; i < h.length; i++) {
            h[i] = Arrays.copyOf(h[i], model.states().size());
            if (indices[i] >= 0) {
                h[i][indices[i]] = 1;
            }
        }
        return h;
    }

    /**
     * The biases of a linear model that a constant shift of the state could hide: those that take part in a null
     * vector of [[I - F, 0], [H, J]], so that fixing them would raise its rank.
     */
    public static List<String> unidentifiable(Model model) {
        int moving = model.motion().states().size();
        int size = model.states().size();
        if (size == moving || !model.isLinear()) {
            return List.of();
        }
        double[][] f = ((LinearMotion) model.motion()).transition(Transition.typicalStep(model.motion()));
        List<double[]> rows = new ArrayList<>();
        for (int i = 0; i < moving; i++) {
            double[] row = Arrays.copyOf(f[i], size);
            row[i] -= 1;
            rows.add(row);
        }
        model.sensors().forEach(sensor -> rows.addAll(List.of(extendedMatrix(model, (LinearSensor) sensor))));
        int rank = rank(rows);
        List<String> hidden = new ArrayList<>();
        for (int i = moving; i < size; i++) {
            List<double[]> withBiasKnown = new ArrayList<>(rows);
            withBiasKnown.add(Matrices.scalar(size, 1)[i]);
            if (rank(withBiasKnown) > rank) {
                hidden.add(model.states().get(i));
            }
        }
        return hidden;
    }

    private static int rank(List<double[]> rows) {
        return MatrixFeatures_DDRM.rank(new DMatrixRMaj(rows.toArray(double[][]::new)), RANK_TOLERANCE);
    }
}
