package dev.steelyard.filters.fitting;

import dev.steelyard.models.InitialState;
import dev.steelyard.models.Interval;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Measurement;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Periods;
import dev.steelyard.models.Reading;
import dev.steelyard.models.TrackClock;
import dev.steelyard.models.Transition;
import dev.steelyard.models.VaryingMotion;
import dev.steelyard.models.numerics.Ud;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Tracks under a family of linear models, as sequences of {@link LinearEquation}s. Steps that must have the same
 * matrices share an equation, so a model's equations are usually few. The first is the prior, as a move from nothing.
 */
@SuppressWarnings("ArrayRecordComponent") // The records stay in this package, and are never changed or compared.
final class EquationSequence {
    private static final double[] ONE = {1};

    /** The index of an equation, with its inputs: 1, and then for a reading the values that are present. */
    record Term(int equation, double[] inputs) {}

    /** The first of the readings that share the equations from an index on, one for each present component. */
    private record Sample(int sensor, Reading reading, int[] present, Term first) {}

    private record Move(int equation, Interval step) {}

    final List<Term[]> tracks = new ArrayList<>();
    final int states;
    final int diffuse;
    int equations = 1;

    private final List<Move> moves = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private final Map<List<Object>, Integer> shared = new HashMap<>();

    EquationSequence(Model model, List<? extends List<Reading>> readings) {
        states = model.states().size();
        diffuse = InitialState.of(model, model.prior()).diffuse;
        Measurement[] measurements = measurements(model);
        Rebinder rebinder = new Rebinder(model);
        Motion motion = model.motion();
        Periods periods = Periods.anyIn(motion) ? new Periods(motion) : null;
        for (List<Reading> track : readings) {
            List<Term> terms = new ArrayList<>(List.of(new Term(0, ONE)));
            TrackClock clock = new TrackClock();
            double[] held = new double[motion.controls()];
            for (Reading given : track) {
                Reading reading = rebinder.rebind(given);
                Interval step = new Interval(held.length);
                step.plan(clock, reading.seconds(), reading.nanos());
                step.takeControls(held, reading, motion.isContinuous());
                clock.advance(reading.seconds(), reading.nanos());
                held = step.nextControl;
                if (step.moves()) {
                    terms.add(move(motion, step, periods == null ? step.dt() : periods.durations(step)));
                }
                int sensor = model.indexOf(reading.sensor());
                if (reading.hasValue()) {
                    addReading(sensor, reading, measurements[sensor], terms);
                }
            }
            tracks.add(terms.toArray(Term[]::new));
        }
    }

    /** Those of any model of the family. */
    LinearEquation[] equationsOf(Model model) {
        InitialState initial = InitialState.of(model, model.prior());
        if (!model.isLinear() || initial.mean.length != states || initial.diffuse != diffuse) {
            throw new IllegalArgumentException("the models of a fit must all have one form");
        }
        LinearEquation[] all = new LinearEquation[equations];
        all[0] = moveEquation(new double[states * states], initial.mean, initial.covariance);
        Transition transition = new Transition((LinearMotion) model.motion(), states);
        double[] drive = new double[states];
        for (Move move : moves) {
            transition.over(move.step);
            for (int i = 0; i < states; i++) {
                drive[i] = transition.drive(i, move.step);
            }
            all[move.equation] = moveEquation(transition.f, drive, Ud.covariance(transition.noise, states));
        }
        Measurement[] measurements = measurements(model);
        for (Sample sample : samples) {
            measurements[sample.sensor].load(
                    sample.reading.copyFor(model.sensors().get(sample.sensor)));
            decorrelate(sample, measurements[sample.sensor], all);
        }
        return all;
    }

    private static Measurement[] measurements(Model model) {
        Measurement[] measurements = new Measurement[model.sensors().size()];
        Arrays.setAll(
                measurements,
                k -> new Measurement(model, (LinearSensor) model.sensors().get(k)));
        return measurements;
    }

    private Term move(Motion motion, Interval step, Object duration) {
        List<Object> key = new ArrayList<>(List.of(duration));
        for (int k = 0; k < motion.controls(); k++) {
            key.add(step.control(k));
        }
        int equation = motion instanceof VaryingMotion ? equations : indexOf(key);
        if (equation == equations) {
            moves.add(new Move(equations++, step));
        }
        return new Term(equation, ONE);
    }

    private void addReading(int sensor, Reading reading, Measurement measurement, List<Term> terms) {
        measurement.load(reading);
        BitSet present = new BitSet();
        double[] inputs = new double[1 + measurement.factors.count()];
        inputs[0] = 1;
        for (int i = 0, count = 1; i < measurement.values.length; i++) {
            if (measurement.present[i]) {
                present.set(i);
                inputs[count++] = measurement.values[i];
            }
        }
        boolean unique = measurement.hasOwnNoise(reading) || ((LinearSensor) reading.sensor()).varies();
        int first = unique ? equations : indexOf(List.of(sensor, present));
        if (first == equations && !present.isEmpty()) {
            samples.add(new Sample(sensor, reading, present.stream().toArray(), new Term(first, inputs)));
            equations += inputs.length - 1;
        }
        IntStream.range(0, inputs.length - 1).forEach(k -> terms.add(new Term(first + k, inputs)));
    }

    private int indexOf(List<Object> key) {
        Integer known = shared.putIfAbsent(key, equations);
        return known == null ? equations : known;
    }

    private LinearEquation moveEquation(double[] f, double[] drive, double[][] q) {
        double[][] rows = new double[states][2 * states + 1];
        for (int i = 0; i < states; i++) {
            System.arraycopy(f, i * states, rows[i], 0, states);
            rows[i][states] = drive[i];
            System.arraycopy(q[i], 0, rows[i], states + 1, states);
        }
        return new LinearEquation(rows, states, true);
    }

    /**
     * Gaussian elimination on R makes the components of H x + offset - y + N(0, R) independent. The inputs y are net of
     * the first model's offset, so only the change from that is left.
     */
    private void decorrelate(Sample sample, Measurement measurement, LinearEquation[] all) {
        int count = sample.present.length;
        int noise = states + 1 + count;
        double[][] rows = new double[count][];
        for (int k = 0; k < count; k++) {
            int component = sample.present[k];
            double[] row = Arrays.copyOf(measurement.h[component], noise + count);
            row[states] = sample.first.inputs[1 + k] - measurement.values[component];
            row[states + 1 + k] = -1;
            for (int j = 0; j < count; j++) {
                row[noise + j] = measurement.noise(component, sample.present[j]);
            }
            for (int j = 0; j < k; j++) {
                if (row[noise + j] != 0 && rows[j][noise + j] > 0) {
                    LinearEquation.addScaled(-row[noise + j] / rows[j][noise + j], rows[j], row);
                }
            }
            rows[k] = row;
            double[] scalar = Arrays.copyOf(row, noise + 1);
            scalar[noise] = Math.max(0, row[noise + k]);
            all[sample.first.equation + k] = new LinearEquation(new double[][] {scalar}, states, false);
        }
    }
}
