package dev.steelyard.bench;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Status;
import dev.steelyard.filters.Update;
import dev.steelyard.models.GaussianSensor;
import dev.steelyard.models.Measurement;
import dev.steelyard.models.Reading;
import dev.steelyard.models.numerics.Columns;
import dev.steelyard.models.numerics.Ldl;
import dev.steelyard.models.numerics.Matrices;
import dev.steelyard.models.numerics.StateSpace;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One filter's pass over one track, and its scores. */
final class TrackScores {
    /** How many of the last estimates must all be far from the truth for a track to be lost. */
    static final int ENDING = 10;

    final ScoreSums sums;

    @Nullable
    String failure;

    private final Candidate candidate;
    private final double[] lastSquares = Matrices.filled(ENDING, Double.POSITIVE_INFINITY);
    private final double[] error;
    // Of all the states.
    private final double[] errors;
    private final double[] covariance;
    private final boolean[] known;
    private final Ldl factors;
    private int estimates;
    // Negative while the steps are skipped.
    private int block;
    private int bin;

    /** Runs the filter. If it fails, {@link #failure} says why and the scores mean nothing. */
    TrackScores(Candidate candidate, ScoredTrack track, int blockCount, ScoringBlocks blocks) {
        this.candidate = candidate;
        List<ScoredTrack.Row> rows = candidate.isOracle ? track.oracleRows() : track.rows();
        int counted = Math.max(0, rows.size() - blocks.skip);
        sums = new ScoreSums(blockCount, Math.max(0, counted - 1) / blocks.binLength + 1);
        int size = candidate.scored.length;
        error = new double[size];
        errors = new double[candidate.model.states().size()];
        covariance = new double[size * size];
        known = new boolean[size];
        factors = new Ldl(size);
        int step = 0;
        try {
            Filter filter = candidate.bind();
            Belief belief = filter.start(track.stream());
            for (; step < rows.size(); step++) {
                int position = step - blocks.skip;
                block = position < 0 ? -1 : (int) ((long) position * blockCount / counted);
                bin = position / blocks.binLength;
                filterRow(rows.get(step), filter, belief);
            }
        } catch (RuntimeException e) {
            failure = "at step " + (step + 1) + " of " + track.name() + ": "
                    + (e instanceof IllegalArgumentException ? e.getMessage() : e);
        }
    }

    /** The least distance from the truth among the last estimates; NaN if none was scored. */
    double ending() {
        return estimates == 0
                ? Double.NaN
                : Math.sqrt(DoubleStream.of(lastSquares).min().orElseThrow());
    }

    private void filterRow(ScoredTrack.Row row, Filter filter, Belief belief) {
        double[][] manoeuvreCovariance = row.manoeuvreCovariance();
        if (manoeuvreCovariance != null && belief.isDetermined()) {
            filter.predict(belief, row.readings()[0].time());
            double[][] wider = belief.covariance();
            IntStream.range(0, wider.length).forEach(i -> Columns.addScaled(1, manoeuvreCovariance[i], wider[i]));
            filter.set(belief, belief.mean(), wider);
        }
        for (Reading reading : row.readings()) {
            boolean predicts = belief.isDetermined() || predicts(filter, belief, reading);
            if (filter.observe(belief, reading) != Status.PREDICTED && predicts && block >= 0) {
                scoreReading(filter, belief, reading);
            }
        }
        if (block >= 0 && error.length > 0) {
            scoreEstimate(belief, row.truth());
        }
    }

    // A state that is never read leaves the belief undetermined, though it predicts every reading.
    private static boolean predicts(Filter filter, Belief belief, Reading reading) {
        return reading.hasValue()
                && DoubleStream.of(filter.expect(belief, reading).mean()).noneMatch(Double::isNaN);
    }

    private void scoreReading(Filter filter, Belief belief, Reading reading) {
        Update update = filter.lastUpdate();
        if (update.dof() > 0) {
            if (update.status() != Status.GATED && !update.isSetAside()) {
                sums.nis.add(0, update.nis());
            }
            if (error.length == 0) {
                sums.levels[(int) Math.min(Candidate.LEVELS, (1 - update.pValue()) * sums.levels.length)]++;
            }
        }
        // The oracle is not shown the outliers, so its score would be of other readings.
        if (candidate.hasLikelihood && !candidate.isOracle) {
            double score = update.logLikelihood();
            if (update.status() == Status.GATED && !(reading.sensor() instanceof GaussianSensor)) {
                // Such a sensor has no gate, so no particle could have given the reading.
                sums.impossible++;
                score = Double.NEGATIVE_INFINITY;
            } else if (update.status() == Status.GATED) {
                sums.gated++;
                score = logDensity(
                        update.innovation(), filter.expect(belief, reading).covariance());
            }
            sums.logScores.add(block, score);
            sums.logScoresOverTime.add(bin, score);
        }
    }

    // ln N(e; 0, S), so that a filter gains nothing by refusing the readings that it predicted worst.
    private static double logDensity(double[] innovation, double[][] s) {
        boolean[] present = new boolean[s.length];
        IntStream.range(0, s.length).forEach(i -> present[i] = !Double.isNaN(innovation[i]));
        Ldl spread = new Ldl(s.length);
        spread.factor(Matrices.flat(s), present);
        double sum = spread.distance(innovation);
        for (int k = 0; k < spread.count(); k++) {
            sum += spread.variance[k] == 0 ? 0 : Measurement.LOG_TWO_PI + Math.log(spread.variance[k]);
        }
        return -sum / 2;
    }

    private void scoreEstimate(Belief belief, double[] truth) {
        int size = error.length;
        StateSpace space = candidate.model.space();
        Arrays.fill(errors, Double.NaN);
        for (int i = 0; i < size; i++) {
            errors[candidate.scored[i]] = truth[i];
        }
        boolean hasRotation = !Double.isNaN(space.angleOf(errors));
        space.subtract(belief.mean(), errors, errors);
        for (int i = 0; i < size; i++) {
            known[i] = space.isRotation(candidate.scored[i]) ? hasRotation : !Double.isNaN(truth[i]);
            error[i] = known[i] ? errors[candidate.scored[i]] : 0;
            for (int j = 0; j <= i; j++) {
                covariance[i * size + j] = belief.covariance(candidate.scored[i], candidate.scored[j]);
                covariance[j * size + i] = covariance[i * size + j];
            }
        }
        double square = Matrices.dot(error, error);
        if (!Double.isFinite(square) && belief.isDetermined()) {
            throw new IllegalArgumentException("its error is no longer a finite number");
        }
        factors.factor(covariance, known);
        if (factors.count() > 0 && !Double.isNaN(square)) {
            double normalised = factors.distance(error);
            sums.squaredErrors.add(block, square);
            sums.squaredErrorsOverTime.add(bin, square);
            sums.nees.add(0, normalised);
            sums.levels[candidate.levelOf(normalised, factors.count())]++;
            lastSquares[estimates++ % ENDING] = square;
        }
    }
}
