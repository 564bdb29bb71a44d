package dev.steelyard.filters.fitting;

import dev.steelyard.models.InitialState;
import dev.steelyard.models.Interval;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Measurement;
import dev.steelyard.models.Model;
import dev.steelyard.models.Periods;
import dev.steelyard.models.ProcessNoise;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Step;
import dev.steelyard.models.TrackClock;
import dev.steelyard.models.Transition;
import dev.steelyard.models.VaryingMotion;
import dev.steelyard.models.numerics.Matrices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks under a linear model, prepared for many passes. The rows of F and H go on with the slopes in the coefficients
 * b, which are measured from their starts.
 */
@SuppressWarnings("ArrayRecordComponent") // The records stay in this package, and are never changed or compared.
final class LinearTracks {
    /** x' = F [x b] + drive + noise. The flat F is that of x alone. */
    record StateEquation(double[][] f, double[] flatF, VarianceComponents noise) {}

    /** The present components of a reading: y = H [x b] + noise. */
    record MeasurementEquation(double[][] h, VarianceComponents noise) {}

    /** One reading: a prediction unless no time has passed, and then an update unless all is missing. */
    record Epoch(
            @Nullable StateEquation move,
            double[] drive,
            @Nullable MeasurementEquation measurement,
            double[] values) {}

    final ModelFamily family;
    final ModelProbes probes;
    final List<Epoch[]> tracks = new ArrayList<>();
    final InitialState initial;

    /** The prior, as a move from nothing whose drive is the initial mean. */
    final StateEquation start;

    /** If there are coefficients, the diffuse states whose first values each track determines. */
    final List<int[]> determined = new ArrayList<>();

    private final Model model;
    private final int size;
    private final Periods periods;
    private final Map<List<Double>, StateEquation> dynamics = new HashMap<>();
    private final Map<String, MeasurementEquation> measurements = new HashMap<>();

    LinearTracks(ModelFamily family, List<? extends List<Reading>> readings) {
        this.family = family;
        requireLinear(family.model(family.starts()));
        probes = new ModelProbes(family);
        model = probes.model;
        periods = new Periods(model.motion());
        initial = InitialState.of(model, model.prior());
        size = initial.mean.length;
        VarianceComponents noise =
                probes.noise("the prior's covariance", each -> InitialState.of(each, each.prior()).covariance);
        start = new StateEquation(
                probes.withSlopes(
                        "the prior's mean", new double[size][size], each -> InitialState.of(each, each.prior()).mean),
                new double[size * size],
                noise);
        readings.forEach(track -> tracks.add(epochs(track)));
        if (probes.coefficients.length > 0) {
            EquationSequence sequence = new EquationSequence(model, readings);
            LinearEquation[] equations = sequence.equationsOf(model);
            sequence.tracks.forEach(
                    track -> determined.add(new DiffuseRegression(track, equations, initial.diffuse).states));
        }
    }

    /** For each block, and last for the fixed noise, the number of its disturbances in all the tracks. */
    int[] counts() {
        int[] counts = new int[probes.blocks.size() + 1];
        Consumer<VarianceComponents> count = noise -> noise.sources.forEach(source -> counts[source.block()]++);
        for (Epoch[] track : tracks) {
            count.accept(start.noise);
            for (Epoch epoch : track) {
                if (epoch.move != null) {
                    count.accept(epoch.move.noise);
                }
                if (epoch.measurement != null) {
                    count.accept(epoch.measurement.noise);
                }
            }
        }
        return counts;
    }

    private static void requireLinear(Model model) {
        boolean angles = !model.angles().isEmpty()
                || model.sensors().stream().anyMatch(sensor -> !sensor.angles().isEmpty());
        if (model.isLinear() && !model.isLinearGaussian()) {
            throw new IllegalArgumentException(
                    "Gibbs sampling and variational fitting need noise that does not depend on the state: fit by maximum likelihood");
        }
        if (!model.isLinear() || angles) {
            throw new IllegalArgumentException(
                    "Gibbs sampling and variational fitting need a linear model without angles: fit this one by maximum likelihood");
        }
    }

    private Epoch[] epochs(List<Reading> track) {
        LinearMotion motion = (LinearMotion) model.motion();
        Transition transition = new Transition(motion, size);
        Interval step = new Interval(motion.controls());
        TrackClock clock = new TrackClock();
        Rebinder rebinder = new Rebinder(model);
        double[] held = new double[motion.controls()];
        Epoch[] epochs = new Epoch[track.size()];
        for (int t = 0; t < epochs.length; t++) {
            Reading reading = rebinder.rebind(track.get(t));
            step.plan(clock, reading.seconds(), reading.nanos());
            clock.advance(reading.seconds(), reading.nanos());
            step.takeControls(held, reading, motion.isContinuous());
            held = step.nextControl.clone();
            double[] drive = new double[0];
            StateEquation move = null;
            if (step.moves()) {
                drive = drive(transition.over(step), step);
                move = motion instanceof VaryingMotion
                        ? move(step)
                        : dynamics.computeIfAbsent(keyOf(step), key -> move(step));
            }
            epochs[t] =
                    reading.hasValue() ? measured(move, drive, reading) : new Epoch(move, drive, null, new double[0]);
        }
        return epochs;
    }

    private double[] drive(Transition transition, Step step) {
        return IntStream.range(0, size)
                .mapToDouble(i -> transition.drive(i, step))
                .toArray();
    }

    /** Steps with the same key share an equation. The slopes in the coefficients may depend on the controls. */
    private List<Double> keyOf(Step step) {
        List<Double> key = new ArrayList<>(periods.durations(step));
        for (int k = 0; probes.coefficients.length > 0 && k < model.motion().controls(); k++) {
            key.add(step.control(k));
        }
        return key;
    }

    private StateEquation move(Step step) {
        Function<Model, Transition> transition = each -> new Transition((LinearMotion) each.motion(), size).over(step);
        probes.requireSame("the motion", each -> new double[][] {transition.apply(each).f});
        if (probes.coefficients.length == 0 && !(model.motion() instanceof VaryingMotion)) {
            probes.requireSame("the motion", each -> ((LinearMotion) each.motion()).controlMatrix(step.dt()));
        }
        double[] f = transition.apply(model).f;
        return new StateEquation(
                probes.withSlopes("the motion", Matrices.rows(f, size), each -> drive(transition.apply(each), step)),
                f,
                probes.noise("Q", each -> ProcessNoise.matrix((LinearMotion) each.motion(), step)));
    }

    private Epoch measured(@Nullable StateEquation move, double[] drive, Reading reading) {
        LinearSensor sensor = (LinearSensor) reading.sensor();
        Measurement loaded = new Measurement(model, sensor);
        loaded.load(reading);
        int[] present = IntStream.range(0, loaded.present.length)
                .filter(i -> loaded.present[i])
                .toArray();
        if (present.length == 0) {
            return new Epoch(move, drive, null, new double[0]);
        }
        double[] values =
                Arrays.stream(present).mapToDouble(i -> loaded.values[i]).toArray();
        double[][] h = Arrays.stream(present).mapToObj(i -> loaded.h[i]).toArray(double[][]::new);
        MeasurementEquation measurement = sensor.varies() || loaded.hasOwnNoise(reading)
                ? measurement(reading, h, present)
                : measurements.computeIfAbsent(
                        sensor.name() + Arrays.toString(present), key -> measurement(reading, h, present));
        return new Epoch(move, drive, measurement, values);
    }

    private MeasurementEquation measurement(Reading reading, double[][] h, int[] present) {
        int index = model.indexOf(reading.sensor());
        String name = "sensor " + reading.sensor().name();
        Function<Model, LinearSensor> sensor =
                each -> (LinearSensor) each.sensors().get(index);
        probes.requireSame(name, each -> {
            double[][] rows = sensor.apply(each).matrix(reading);
            return Arrays.stream(present).mapToObj(i -> rows[i]).toArray(double[][]::new);
        });
        double[][] rows = probes.withSlopes(name, h, each -> {
            double[] offset = sensor.apply(each).offset(reading);
            return Arrays.stream(present).mapToDouble(i -> offset[i]).toArray();
        });
        return new MeasurementEquation(rows, probes.noise("R of " + name, each -> {
            double[][] r = sensor.apply(each).noise(reading).orElseThrow();
            return block(present, (i, j) -> r[i][j]);
        }));
    }

    private static double[][] block(int[] present, ToDoubleBiFunction<Integer, Integer> entry) {
        return Arrays.stream(present)
                .mapToObj(i -> Arrays.stream(present)
                        .mapToDouble(j -> entry.applyAsDouble(i, j))
                        .toArray())
                .toArray(double[][]::new);
    }
}
