package dev.steelyard.jobs.tracks;

import dev.steelyard.jobs.definition.FilterDefinition;
import dev.steelyard.jobs.definition.SensorFields;
import dev.steelyard.models.GaussianMotion;
import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Step;
import dev.steelyard.models.Transition;
import dev.steelyard.models.VaryingMotion;
import dev.steelyard.models.numerics.Matrices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which states and readings are horizontal vectors, and their rotation between true east and north and the axes of a
 * {@link LocalPlane}. They are found from the model's matrices, so their names do not matter: the first two states are
 * one, and so is whatever the motion adds to a vector, and whatever a sensor reads of one.
 */
public final class PlaneVectors {
    private static final double EXACT = 1e-6;
    // Fitted noise is never quite the same on both axes. This passes variances within a factor of about 3.
    private static final double ROUGH = 0.5;
    // An angle that costs a vector under 1% of its length.
    private static final double SLIGHT = 0.01;

    private final List<int[]> states = new ArrayList<>();
    private final Map<Sensor, SensorVectors> sensors = new HashMap<>();
    private final List<int[]> biases = new ArrayList<>();
    private final int stateCount;
    // Whether the model itself depends on where north is, as through a heading, a control or a reading of one rate, so
    // that the plane's axes must keep to east and north.
    private boolean upright;

    /** The vectors among a sensor's components. */
    @SuppressWarnings("ArrayRecordComponent")
    private record SensorVectors(List<int[]> vectors, boolean isFix, double[] offset, int[] biases) {}

    /** Those of a job. With a given origin nothing turns, so there are none. */
    public PlaneVectors(FilterDefinition definition) {
        stateCount = definition.states().size();
        if (definition.origin() == null && definition.sensors().stream().anyMatch(SensorFields::latLon)) {
            states.add(new int[] {0, 1});
            findInMotion(definition.model());
            definition.sensors().forEach(source -> findInSensor(definition.model(), source));
            states.addAll(biases);
        }
    }

    /**
     * The plane rolled on to a point of a track with this state.
     *
     * <p>A bias b is constant along true east and north, so along the axes it becomes A b as they turn. No belief is
     * changed for that: (A - I) b joins a known shift, which is taken from the readings and added to the estimates.
     */
    public LocalPlane rolled(LocalPlane plane, double first, double second, IntToDoubleFunction state) {
        LocalPlane next = plane.rolledTo(first, second, upright);
        if (next.angle() == plane.angle() || biases.isEmpty()) {
            return next;
        }
        double[] shift = new double[stateCount];
        Rotation rotation = Rotation.by(plane.angle() - next.angle());
        for (int[] bias : biases) {
            IntStream.of(bias).forEach(i -> shift[i] = state.applyAsDouble(i) + plane.shiftOf(i));
            rotation.turn(shift, bias[0], bias[1]);
            IntStream.of(bias).forEach(i -> shift[i] -= state.applyAsDouble(i));
        }
        return next.withBiasShift(shift);
    }

    /** Adds a result's latitude and longitude, and turns its rates and covariance to true east and north. */
    public void describe(RowResult result, @Nullable LocalPlane plane) {
        LocalPlane.Point point = plane == null || Double.isNaN(result.mean[0] + result.mean[1])
                ? new LocalPlane.Point(Double.NaN, Double.NaN, 0)
                : plane.locate(result.mean[0], result.mean[1]);
        result.extras.put("lat", point.latitude());
        result.extras.put("lon", point.longitude());
        result.plane = plane;
        result.angle = point.angle();
        if (plane != null && point.angle() != 0) {
            fromPlane(result.mean, plane, point.angle());
            Rotation.by(point.angle()).turnCovariance(result.covariance, states);
        }
    }

    // A range from a place, or a position in metres, would be read as though it were from the belief's origin.
    static void requireSamePlaces(LocalPlane stored, @Nullable LocalPlane origin, List<SensorFields> sensors) {
        if (origin == null || stored.isFixedAt(origin.contact())) {
            return;
        }
        for (SensorFields fields : sensors) {
            if (!fields.latLon() && readsPosition(fields.sensor())) {
                throw new IllegalArgumentException(
                        "it is stored in metres from another origin than the one from which sensor "
                                + fields.sensor().name() + " measures");
            }
        }
    }

    private static boolean readsPosition(Sensor sensor) {
        return (sensor instanceof LinearSensor linear && !linear.varies())
                ? Arrays.stream(linear.matrix()).anyMatch(row -> row[0] != 0 || row[1] != 0)
                : sensor instanceof GaussianSensor;
    }

    /** Turns a state's vectors to true east and north, but for its position, which stays a point of the plane. */
    public void fromPlane(double[] state, LocalPlane plane, double angle) {
        if (angle != 0) {
            Arrays.setAll(state, i -> state[i] + plane.shiftOf(i));
            states.stream().skip(1).forEach(vector -> Rotation.by(angle).turn(state, vector[0], vector[1]));
        }
    }

    /** The inverse, for a true state. */
    public void toPlane(double[] state, LocalPlane plane, double angle) {
        if (angle != 0) {
            states.stream().skip(1).forEach(vector -> Rotation.by(-angle).turn(state, vector[0], vector[1]));
            Arrays.setAll(state, i -> state[i] - plane.shiftOf(i));
        }
    }

    /** Turns a fix's degrees into metres, and returns the plane: the given one, or else one at this fix. */
    @Nullable
    LocalPlane project(Reading fix, @Nullable LocalPlane given) {
        if (Double.isNaN(fix.value(0) + fix.value(1))) {
            fix.values(Double.NaN, Double.NaN);
            return given;
        }
        LocalPlane plane = given != null ? given : LocalPlane.from(fix.value(0), fix.value(1));
        fix.values(plane.project(fix.value(0), fix.value(1)));
        if (hasDirection(fix)) {
            toPlane(fix, plane, plane.locate(fix.value(0), fix.value(1)).angle());
        }
        return plane;
    }

    /** Whether {@code toPlane} could change this reading. */
    boolean hasDirection(Reading reading) {
        SensorVectors layout = sensors.get(reading.sensor());
        return layout != null
                && reading.hasValue()
                && (!layout.isFix
                        || reading.hasNoise()
                        || layout.offset[0] != 0
                        || layout.offset[1] != 0
                        || layout.biases[0] >= 0);
    }

    /** Turns a reading's vectors, its own noise and its sensor's offset to the axes of a plane at this angle. */
    void toPlane(Reading reading, LocalPlane plane, double angle) {
        turn(reading, angle, 1);
        shift(reading, plane, -1);
    }

    /** The inverse, for a simulated reading. */
    public void fromPlane(Reading reading, LocalPlane plane, double angle) {
        shift(reading, plane, 1);
        turn(reading, angle, -1);
    }

    private void shift(Reading reading, LocalPlane plane, int sign) {
        SensorVectors layout = sensors.get(reading.sensor());
        for (int i = 0; layout != null && i < layout.biases.length; i++) {
            reading.set(i, reading.value(i) + sign * plane.shiftOf(layout.biases[i]));
        }
    }

    // Half a vector cannot be turned far, and so becomes missing.
    private void turn(Reading reading, double angle, int direction) {
        SensorVectors layout = sensors.get(reading.sensor());
        if (layout == null) {
            return;
        }
        int size = layout.offset.length;
        List<int[]> vectors = layout.vectors.stream()
                .filter(vector ->
                        Math.abs(angle) > SLIGHT || !Double.isNaN(reading.value(vector[0]) + reading.value(vector[1])))
                .toList();
        Rotation rotation = Rotation.by(-direction * angle);
        double[] turned = new double[size];
        if (layout.isFix) {
            // A point y becomes y + offset - A offset.
            double[] offset = layout.offset.clone();
            Rotation.by(-angle).turn(offset, vectors);
            Arrays.setAll(turned, i -> reading.value(i) + direction * (layout.offset[i] - offset[i]));
        } else {
            // A vector y becomes A (y - offset) + offset.
            Arrays.setAll(turned, i -> reading.value(i) - layout.offset[i]);
            rotation.turn(turned, vectors);
            Arrays.setAll(turned, i -> turned[i] + layout.offset[i]);
        }
        reading.values(turned);
        if (reading.hasNoise()) {
            double[][] noise = new double[size][size];
            IntStream.range(0, size).forEach(i -> Arrays.setAll(noise[i], j -> reading.covariance(i, j)));
            rotation.turnCovariance(noise, vectors);
            reading.noise(noise);
        }
    }

    private void findInMotion(Model model) {
        if (!(model.motion() instanceof GaussianMotion motion) || motion instanceof VaryingMotion) {
            upright = true;
            return;
        }
        int size = motion.states().size();
        double dt = Transition.typicalStep(motion);
        Step step = Step.of(dt, dt);
        double[][] f = new double[size][size];
        double[] drift = new double[size];
        motion.jacobian(new double[size], step, f);
        motion.mean(new double[size], step, drift);
        for (int i = 0; i < states.size(); i++) {
            vectorsIn(f[states.get(i)[0]], f[states.get(i)[1]]).forEach(vector -> add(vector, states));
        }
        upright = motion.controls() > 0
                || !motion.angles().isEmpty()
                || states.stream().anyMatch(vector -> drift[vector[0]] != 0 || drift[vector[1]] != 0)
                || !isInvariant(f, states, states, EXACT)
                || !isInvariant(motion.processNoise(dt), states, states, ROUGH);
    }

    private void findInSensor(Model model, SensorFields source) {
        if (!(source.sensor() instanceof LinearSensor sensor) || sensor.varies()) {
            upright = true;
            return;
        }
        double[][] h = sensor.matrix();
        List<int[]> vectors = new ArrayList<>();
        // Any other reading of the position is in the plane's own coordinates.
        for (int[] state : states.subList(source.latLon() ? 0 : 1, states.size())) {
            vectorsIn(column(h, state[0]), column(h, state[1])).forEach(vector -> add(vector, vectors));
        }
        upright |= sensor.hasVaryingNoise()
                || !isInvariant(h, vectors, states, EXACT)
                || sensor.noise()
                        .filter(r -> !isInvariant(r, vectors, vectors, ROUGH))
                        .isPresent();
        int[] own = model.biasIndices(sensor);
        for (int[] vector : vectors) {
            upright |= (own[vector[0]] < 0) != (own[vector[1]] < 0);
            if (own[vector[0]] >= 0 && own[vector[1]] >= 0) {
                biases.add(new int[] {own[vector[0]], own[vector[1]]});
            }
        }
        if (!vectors.isEmpty()) {
            sensors.put(sensor, new SensorVectors(vectors, source.latLon(), sensor.offset(), own));
        }
    }

    /** The pairs of places at which two rows have a block [[a, b], [-b, a]], which commutes with any rotation. */
    private static List<int[]> vectorsIn(double[] east, double[] north) {
        return IntStream.range(0, east.length)
                .filter(i -> east[i] != 0)
                .boxed()
                .flatMap(i -> IntStream.range(0, east.length)
                        .filter(j -> j != i
                                && Math.hypot(east[i] - north[j], east[j] + north[i]) <= EXACT * Math.abs(east[i]))
                        .mapToObj(j -> new int[] {i, j}))
                .toList();
    }

    private static void add(int[] vector, List<int[]> known) {
        if (known.stream().flatMapToInt(IntStream::of).noneMatch(i -> i == vector[0] || i == vector[1])) {
            known.add(vector);
        }
    }

    /** Whether a rotation leaves each row as it is, to this share of the largest entry of that row or its image. */
    private static boolean isInvariant(double[][] matrix, List<int[]> rows, List<int[]> columns, double tolerance) {
        double[][] turned = Matrices.copy(matrix);
        Rotation.by(1).turn(turned, rows, columns);
        return IntStream.range(0, matrix.length).allMatch(i -> {
            double largest = Stream.of(matrix[i], turned[i])
                    .flatMapToDouble(Arrays::stream)
                    .map(Math::abs)
                    .max()
                    .orElseThrow();
            return IntStream.range(0, matrix[i].length)
                    .allMatch(j -> Math.abs(turned[i][j] - matrix[i][j]) <= tolerance * largest);
        });
    }

    private static double[] column(double[][] matrix, int index) {
        return Stream.of(matrix).mapToDouble(row -> row[index]).toArray();
    }
}
