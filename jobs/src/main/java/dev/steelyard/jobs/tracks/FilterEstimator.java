package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Method.Trait;
import dev.steelyard.filters.format.Bytes;
import dev.steelyard.jobs.definition.EquationField;
import dev.steelyard.jobs.definition.FilterDefinition;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.definition.SensorFields;
import dev.steelyard.jobs.input.Timestamp;
import dev.steelyard.models.Navigation;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.numerics.Matrices;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a job's filter on observations. */
final class FilterEstimator implements Estimator {
    static final double FAR_FROM_ORIGIN = 1_000_000;
    private static final String MISPLACED =
            "An estimate is over 1,000 km from the origin, where the plane distorts distances."
                    + " Check that the origin, like the fields, is latitude and then longitude, or leave it out.";
    private static final String NO_DT =
            "There is no dt at a track's first time, so the measurement of sensor %s is not used.";
    private static final String NO_FIELD = "There is no estimate until a row of the track gives the field %s.";

    private final FilterDefinition definition;
    private final Filter filter;
    private final List<SensorFields> sensors;
    private final List<String> sensorNames;
    private final Reading[] readings;
    private final @Nullable LocalPlane origin;
    private final PlaneVectors vectors;
    private final @Nullable Navigation navigation;
    private final MotionFields motionFields;
    private final boolean usesDt;
    private final ReadingUpdater updates;
    private final FilterOutlooks outlooks;
    private final boolean hasLatLon;
    private final boolean learnsNoise;
    private final boolean hasLikelihood;
    private boolean forecastsEachRow;

    FilterEstimator(JobDefinition job, boolean keepsReadings) {
        definition = job.filter();
        filter = definition.method().bind(definition.model());
        sensors = definition.sensors();
        sensorNames = sensors.stream().map(fields -> fields.sensor().name()).toList();
        readings = sensors.stream().map(fields -> Reading.of(fields.sensor())).toArray(Reading[]::new);
        origin = LocalPlane.fixedAt(definition.origin());
        vectors = new PlaneVectors(definition);
        navigation = Navigation.of(definition.model()).orElse(null);
        motionFields = new MotionFields(definition, job.input());
        updates = new ReadingUpdater(job, filter, keepsReadings);
        outlooks = new FilterOutlooks(definition, filter, motionFields, vectors);
        usesDt = sensors.stream().anyMatch(SensorFields::usesDt);
        hasLatLon = job.hasLatLon();
        hasLikelihood = filter.hasLikelihood();
        learnsNoise = definition.learnsNoise();
    }

    @Override
    public void forecastEachRow() {
        forecastsEachRow = true;
    }

    @Override
    public KeyState start(String key) {
        return new FilterState(filter.start(key), origin, motionFields.none(), Double.NaN);
    }

    @Override
    public KeyState read(ByteBuffer bytes, int version) {
        int kind = bytes.getInt();
        double[] early = kind == Track.EQUATIONS ? Encoding.readVector(bytes) : Observation.EMPTY;
        double dt = kind == Track.EQUATIONS ? bytes.getDouble() : Double.NaN;
        if (kind != Track.FILTER && kind != Track.EQUATIONS) {
            throw new IllegalArgumentException("it is stored as a pair, but this job has a filter");
        }
        // A belief is in metres on the plane that it was made with, whatever the job says now.
        LocalPlane plane = LocalPlane.read(bytes, version, origin != null);
        Belief belief = filter.restore(Bytes.getSized(bytes));
        if (plane == null || !hasLatLon) {
            return new FilterState(belief, origin, early, dt);
        }
        PlaneVectors.requireSamePlaces(plane, origin, sensors);
        return new FilterState(
                belief, version == 1 ? plane.rolledAlongTangent(belief.mean(0), belief.mean(1)) : plane, early, dt);
    }

    // Beside its own estimate, a filter may hold a shadow track's two Gaussians, or what is left of a diffuse start.
    @Override
    public int largestMemory() {
        Belief start = filter.start();
        int states = definition.states().size();
        if (navigation != null && !start.isDetermined()) {
            return start.save().length * navigation.mostHypotheses();
        }
        // A conjugate prior must have the structure of R. Its estimate is smaller than a diffuse one.
        if (start.isDetermined() || definition.method().has(Trait.CONJUGATE_PRIOR)) {
            return start.save().length + Double.BYTES * states * (states + 3);
        }
        int size = definition.model().motion().states().size();
        Belief own = filter.start(Prior.gaussian(new double[size], Matrices.scalar(size, 1)));
        return start.save().length + own.save().length;
    }

    /** The indices of the sensors that an observation has readings of. */
    private int[] sensorsOf(Observation observation) {
        int[] indices = new int[observation.sensors().size()];
        for (int i = 0; i < indices.length; i++) {
            String name = observation.sensors().get(i).sensor();
            indices[i] = sensorNames.indexOf(name);
            if (indices[i] < 0) {
                throw new IllegalArgumentException("the job no longer has the sensor " + name);
            }
        }
        return indices;
    }

    /** Turns any other reading to the plane's axes, as they are where the track is expected. */
    private void turn(Reading reading, Belief belief, LocalPlane plane) {
        Belief expected = belief.copy();
        filter.observe(expected, reading.withoutValues());
        double angle = plane.locate(expected.mean(0), expected.mean(1)).angle();
        vectors.toPlane(reading, plane, Double.isNaN(angle) ? plane.angle() : angle);
    }

    private RowResult blank() {
        int size = definition.states().size();
        return new RowResult(definition.states(), new double[size], new double[size][]);
    }

    private void fill(Belief belief, @Nullable LocalPlane plane, RowResult result) {
        result.isScore = !hasLikelihood;
        Arrays.setAll(result.mean, belief::mean);
        System.arraycopy(belief.covariance(), 0, result.covariance, 0, result.mean.length);
        if (hasLatLon) {
            vectors.describe(result, plane);
            if (plane != null && plane.isFixed() && Math.hypot(result.mean[0], result.mean[1]) > FAR_FROM_ORIGIN) {
                result.warnings.add(MISPLACED);
            }
        }
        OrientationFields.describe(definition, result);
        if (learnsNoise) {
            Map<String, double[][]> noise = new LinkedHashMap<>();
            sensors.forEach(fields -> belief.noise(fields.sensor())
                    .ifPresent(r -> noise.put(fields.sensor().name(), r)));
            result.noise = noise;
            result.extras.put("noise", noise);
        }
        if (definition.tunesItself()) {
            result.processNoiseScale = belief.processNoiseScale();
            result.extras.put("qScale", result.processNoiseScale);
            result.processNoiseScales = belief.processNoiseScales();
            if (result.processNoiseScales.size() > 1) {
                result.extras.put("qScales", result.processNoiseScales);
            }
        }
        result.extras.putAll(definition.method().outputs(belief));
    }

    private final class FilterState implements KeyState {
        private Belief belief;
        private @Nullable LocalPlane plane;

        // The controls that rows have given, until they have given all of the motion's fields. Then it is empty.
        private double[] early;

        // Of the step that led to the belief's time, which a sensor's equations may use; NaN at the first time.
        private double lastDt;

        FilterState(Belief belief, @Nullable LocalPlane plane, double[] early, double lastDt) {
            this.lastDt = lastDt;
            this.early = early;
            this.belief = belief;
            this.plane = plane;
        }

        @Override
        public RowResult observe(Observation observation, Timestamp time, boolean explain) {
            int[] indices = sensorsOf(observation);
            double[] known = early.length == 0 ? early : MotionFields.merged(early, observation.controls());
            EquationField awaited = early.length == 0 ? null : motionFields.lackingIn(known);
            if (awaited != null && motionFields.held) {
                return await(awaited, observation, known);
            }
            double[] controls = motionFields.held && early.length > 0 ? known : observation.controls();
            EquationField lacking = motionFields.held ? null : motionFields.lackingIn(controls);
            double dt = belief.secondsUntil(time.seconds(), time.nanos());
            if (lacking != null && dt > 0) {
                throw lacking.missing();
            }
            dt = dt > 0 ? dt : lastDt;
            RowResult result = blank();
            LocalPlane nextPlane = fillReadings(observation, indices, time, controls, dt, result);
            for (int j = 0; forecastsEachRow && j < indices.length; j++) {
                FieldForecasts.add(filter, belief, sensors.get(indices[j]), readings[indices[j]], plane, result);
            }
            belief = updated(indices, controls, time, explain, result);
            plane = nextPlane;
            lastDt = dt;
            early = awaited == null ? Observation.EMPTY : known;
            followFixes(indices);
            fill(belief, plane, result);
            if (navigation != null) {
                OrientationFields.checkUnits(navigation, readings, indices, result);
            }
            return result;
        }

        /** Returns the plane on which they lie. */
        private @Nullable LocalPlane fillReadings(
                Observation observation,
                int[] indices,
                Timestamp time,
                double[] controls,
                double dt,
                RowResult result) {
            LocalPlane nextPlane = plane;
            for (int j = 0; j < indices.length; j++) {
                int i = indices[j];
                observation.sensors().get(j).fill(readings[i]);
                readings[i].at(time.seconds(), time.nanos()).control(controls);
                if (sensors.get(i).logarithmic()) {
                    Logarithms.take(readings[i]);
                }
                if (sensors.get(i).usesDt()) {
                    giveDt(sensors.get(i), observation.sensors().get(j), readings[i], dt, result);
                }
                nextPlane = sensors.get(i).latLon() ? vectors.project(readings[i], nextPlane) : nextPlane;
            }
            for (int i : indices) {
                if (nextPlane != null && !sensors.get(i).latLon() && vectors.hasDirection(readings[i])) {
                    turn(readings[i], belief, nextPlane);
                }
            }
            return nextPlane;
        }

        private Belief updated(int[] indices, double[] controls, Timestamp time, boolean explain, RowResult result) {
            // The filter refuses one reading whole. A row of several must not be left half applied.
            boolean onTrial = motionFields.needTrial(controls);
            Belief next = indices.length > 1 || onTrial ? belief.copy() : belief;
            for (int i : indices) {
                updates.apply(next, readings[i], explain, result);
            }
            if (onTrial) {
                MotionFields.requireMovable(filter, next, time);
            }
            return next;
        }

        // A rate cannot move without all its fields, but they may come in separate rows, which the track starts after.
        private RowResult await(EquationField field, Observation observation, double[] known) {
            if (!SensorValues.hasAny(observation.controls())
                    || observation.sensors().stream().anyMatch(each -> SensorValues.hasAny(each.values()))) {
                throw field.missing();
            }
            early = known;
            return unknownWithout(field);
        }

        private RowResult unknownWithout(EquationField field) {
            RowResult result = describe(true);
            result.warnings.add(NO_FIELD.formatted(field.field().name()));
            return result;
        }

        @Override
        public RowResult describe() {
            return describe(early.length > 0 && motionFields.held);
        }

        private RowResult describe(boolean unknown) {
            RowResult result = blank();
            fill(belief, plane, result);
            if (unknown) {
                Arrays.fill(result.mean, Double.NaN);
                Arrays.stream(result.covariance).forEach(row -> Arrays.fill(row, Double.NaN));
            }
            return result;
        }

        // A reading from Java may have its own dt.
        private void giveDt(SensorFields sensor, SensorValues values, Reading reading, double dt, RowResult result) {
            if (values.place().length != sensor.inputs().size()) {
                return;
            }
            if (Double.isNaN(dt) && SensorValues.hasAny(values.values())) {
                reading.values(Matrices.filled(values.values().length, Double.NaN));
                result.warnings.add(NO_DT.formatted(values.sensor()));
            } else if (!Double.isNaN(dt)) {
                reading.inputs(sensor.withDt(values.place(), dt));
            }
        }

        private void followFixes(int[] indices) {
            for (int i : indices) {
                if (sensors.get(i).latLon()) {
                    follow(readings[i]);
                }
            }
        }

        // The plane rolls only to a fix that the estimate has followed, and so not to an outlier.
        private void follow(Reading fix) {
            if (plane != null && LocalPlane.isInReach(fix.value(0) - belief.mean(0), fix.value(1) - belief.mean(1))) {
                plane = vectors.rolled(plane, fix.value(0), fix.value(1), belief::mean);
            }
        }

        @Override
        public RowResult predict(Timestamp time) {
            EquationField awaited = early.length == 0 ? null : motionFields.lackingIn(early);
            if (awaited != null) {
                return unknownWithout(awaited);
            }
            RowResult result = blank();
            Reading none = Reading.of(sensors.get(0).sensor()).at(time.seconds(), time.nanos());
            double dt = belief.secondsUntil(time.seconds(), time.nanos());
            filter.observe(belief, none.control(motionFields.at(time)));
            fill(belief, plane, result);
            result.status = "forecast";
            for (SensorFields sensor : sensors) {
                Reading next = Reading.of(sensor.sensor()).at(time.seconds(), time.nanos());
                FieldForecasts.add(
                        filter, belief, sensor, next.inputs(motionFields.inputsAt(sensor, time, dt)), plane, result);
            }
            return result;
        }

        @Override
        public Outlook outlook(Timestamp time) {
            return outlooks.of(belief, plane, time);
        }

        @Override
        public KeyState copy() {
            return new FilterState(belief.copy(), plane, early, lastDt);
        }

        @Override
        public void write(Bytes bytes) {
            if (early.length > 0 || usesDt) {
                Encoding.writeVector(early, bytes.putInt(Track.EQUATIONS));
                bytes.put(lastDt);
            } else {
                bytes.putInt(Track.FILTER);
            }
            LocalPlane.write(plane, bytes);
            bytes.putSized(belief.save());
        }
    }
}
