package dev.steelyard.bench.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.bench.World;
import dev.steelyard.filters.Filters;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The self-tuning filter's error over an oracle's, in every world of the manual's table. */
class ScenarioTest {
    private static final int RUNS = 30;
    // The bounds are for hundreds of runs. A few bad starts move the ratio of a few dozen by this much.
    private static final double SAMPLING_ERROR = 0.04;
    // In the order of the table.
    private static final double[] BOUNDS = {
        1.02, 1.10, 1.06, 1.04, 1.04, 1.13, 1.07, 1.16, 1.87, 1.12, 1.06, 1.20, 1.20, 1.40, 1.30, 1.20, 1.30, 1.70
    };

    static IntStream trials() {
        return IntStream.range(0, AccuracyTable.TRIALS.size());
    }

    @ParameterizedTest
    @MethodSource("trials")
    void selfTuningStaysWithinItsBound(int index) {
        Trial trial = AccuracyTable.TRIALS.get(index);
        Trial.Score score = trial.score(Filters.selfTuning(), RUNS, 77);
        assertThat(score.ratio()).as("%s", trial).isBetween(0.99, BOUNDS[index] + SAMPLING_ERROR);
        assertThat(score.coverage()).as("%s", trial).isGreaterThan(0.88);
    }

    @Test
    void aKalmanFilterThatIsToldTheTruthIsTheOracle() {
        assertThat(new Trial(World.CLEAN, 1, 1).score(Filters.kalman(), 2, 77).ratio())
                .isCloseTo(1, within(1e-9));
    }
}
