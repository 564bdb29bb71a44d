package dev.steelyard.jobs.tracks;

import dev.steelyard.filters.Condition;
import dev.steelyard.filters.NormalScores;
import dev.steelyard.filters.conjugate.Pair;
import dev.steelyard.filters.conjugate.WeightedAverage;
import dev.steelyard.filters.format.Bytes;
import dev.steelyard.filters.format.NumberText;
import dev.steelyard.jobs.definition.PairDefinition;
import dev.steelyard.jobs.input.Timestamp;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps a conjugate pair for each key. */
record PairEstimator(PairDefinition definition, boolean scoresRows) implements Estimator {
    @Override
    public KeyState start(String key) {
        return new PairState(definition.prior(), true);
    }

    // A pair's counts do not depend on the times.
    @Override
    public KeyState setBack(String key, KeyState memory) {
        return memory.copy();
    }

    @Override
    public KeyState read(ByteBuffer bytes, int version) {
        if (bytes.getInt() != Track.PAIR) {
            throw new IllegalArgumentException("it is stored as a filter's belief, but this job has a pair");
        }
        boolean first = bytes.getInt() != 0;
        return new PairState(definition.prior().restore(Bytes.getSized(bytes)), first);
    }

    @Override
    public int largestMemory() {
        return definition.prior().save().length;
    }

    private final class PairState implements KeyState, Outlook {
        private Pair belief;
        private boolean first;

        PairState(Pair belief, boolean first) {
            this.belief = belief;
            this.first = first;
        }

        @Override
        public RowResult observe(Observation observation, Timestamp time, boolean explain) {
            double[] reading = observation.sensors().get(0).values();
            if (!SensorValues.hasAny(reading)) {
                return predict(time);
            }
            for (int i = 0; i < reading.length; i++) {
                if (Double.isNaN(reading[i])) {
                    throw new IllegalArgumentException(
                            definition.fields().get(i).name() + " is missing, and a pair needs all its fields or none");
                }
            }
            Pair prior = discounted();
            RowResult result = moveTo(prior.observe(reading));
            result.status = "updated";
            // Readings that are spent on making the belief proper add nothing.
            result.logLikelihood = prior.isProper() ? prior.logPredictive(reading) : 0;
            if (scoresRows) {
                result.scores = Map.of("", NormalScores.of(prior, time.inSeconds(), reading));
            }
            if (explain) {
                explain(prior, reading, belief, result);
            }
            return result;
        }

        @Override
        public RowResult predict(Timestamp time) {
            return moveTo(discounted());
        }

        @Override
        public Outlook outlook(Timestamp time) {
            return this;
        }

        @Override
        public double probability(Condition condition, double level) {
            return condition.probability(belief, level);
        }

        @Override
        public KeyState copy() {
            return new PairState(belief, first);
        }

        @Override
        public void write(Bytes bytes) {
            bytes.putInt(Track.PAIR).putInt(first ? 1 : 0).putSized(belief.save());
        }

        private Pair discounted() {
            return first ? belief : belief.forget(definition.forgetting());
        }

        private RowResult moveTo(Pair next) {
            belief = next;
            first = false;
            return describe();
        }

        @Override
        public RowResult describe() {
            RowResult result = new RowResult(definition.states(), belief.mean(), belief.covariance());
            result.extras.put("posterior", belief.hyperparameters());
            return result;
        }

        private static String interval(Pair belief, String name) {
            double[] ends = belief.interval(name, 0.95);
            return "It is from " + NumberText.of(ends[0], 3) + " to " + NumberText.of(ends[1], 3)
                    + " with probability 95%.";
        }

        private static void explain(Pair prior, double[] reading, Pair posterior, RowResult result) {
            double[] before = prior.mean();
            result.notes.add(Arrays.stream(reading)
                    .mapToObj(value -> NumberText.of(value, 10))
                    .collect(Collectors.joining(", ", "The reading is ", ".")));
            Map<String, Object> averages = new LinkedHashMap<>();
            for (int i = 0; i < result.mean.length; i++) {
                String name = result.states.get(i);
                String estimate = Double.isNaN(result.mean[i])
                        ? name + " is still too uncertain to have a mean"
                        : name + " is now " + NumberText.of(result.mean[i], 4);
                Optional<WeightedAverage> found = prior.average(name, prior.statistics(reading));
                found.ifPresent(average -> averages.put(
                        name,
                        new TreeMap<>(Map.of(
                                "prediction",
                                average.prior(),
                                "reading",
                                average.data(),
                                "priorWeight",
                                average.priorWeight()))));
                String how = found.map(average -> ": " + NumberText.percent(average.priorWeight()) + " the prior's "
                                + NumberText.of(average.prior(), 4) + " and "
                                + NumberText.percent(1 - average.priorWeight())
                                + " the reading's " + NumberText.of(average.data(), 4))
                        .orElse(Double.isNaN(before[i]) ? "" : ", from " + NumberText.of(before[i], 4));
                result.notes.add(
                        posterior.isProper()
                                ? estimate + how + ". " + interval(posterior, name)
                                : name + " is not known yet: the belief needs more readings to be proper.");
            }
            result.extras.put(RowResult.AVERAGES, averages);
        }
    }
}
