package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.conjugate.Pair;
import dev.steelyard.filters.conjugate.Pairs;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Derives the manual's worked example in scalar arithmetic, and holds both the library and the page to it. */
class WorkedExampleTest {
    private static final double M = 20;
    private static final double P = 3 + 1;
    private static final double R = 1;

    private final Motion motion = Motions.randomWalk(List.of("level"), 1);
    private final Sensor gauge = Sensors.direct(motion, List.of("level"), 1);
    private final Model model = Model.of(motion, Prior.gaussian(new double[] {20}, new double[][] {{3}}), gauge);

    private record Normal(double mean, double variance) {
        /** Precisions add, and so do means that are weighted by them. */
        static Normal after(double y, double noise) {
            double precision = 1 / P + 1 / noise;
            return new Normal((M / P + y / noise) / precision, 1 / precision);
        }
    }

    @Test
    void theKalmanUpdateIsTheNormalPairs() throws IOException {
        Filter filter = Filters.kalman().bind(model);
        Explanation why = filter.explain(start(filter), 1.0, gauge, 25);
        Pair pair = Pairs.normalNormal(M, P, R).observe(25);

        assertThat(pair.mean()[0]).isCloseTo(24, within(1e-12));
        assertThat(pair.covariance()[0][0]).isCloseTo(0.8, within(1e-12));
        assertThat(why.priorWeight()[0][0]).isCloseTo(R / (P + R), within(1e-12));
        assertThat(why.priorSampleSize()).isCloseTo(R / P, within(1e-12));
        assertThat(why.update().nis()).isCloseTo(5 * 5 / (P + R), within(1e-12));
        assertThat(why.update().logLikelihood()).isCloseTo(Math.log(density(5, P + R)), within(1e-12));
        assertThat(page()).contains(format("log-likelihood is −%.2f", -Math.log(density(5, P + R))));
    }

    @ParameterizedTest
    @ValueSource(doubles = {25, 40})
    void eachLossGivesWhatThePageSays(double y) throws IOException {
        double e = y - M;
        check("Bayes", Filters.kalman(), y, Normal.after(y, R));
        check("tempered", Filters.kalman().eta(0.25), y, Normal.after(y, R / 0.25));
        check("imq", Filters.kalman().loss(Loss.imq()), y, Normal.after(y, R * (1 + e * e / (P + R) / 9)));

        // Ordinary, wide and junk: each one's share, times its density at e.
        double junk = P + 100 * R;
        double[] odds = {
            0.9 * density(e, P + R),
            0.05 * density(e, P + 10 * R),
            0.05 / (Math.PI * Math.sqrt(junk) * (1 + e * e / junk))
        };
        double[] p = IntStream.range(0, 3)
                .mapToDouble(i -> odds[i] / (odds[0] + odds[1] + odds[2]))
                .toArray();
        Normal[] parts = {Normal.after(y, R), Normal.after(y, 10 * R), new Normal(M, P)};
        double mean =
                IntStream.range(0, 3).mapToDouble(i -> p[i] * parts[i].mean).sum();
        double variance = IntStream.range(0, 3)
                .mapToDouble(i -> p[i] * (parts[i].variance + Math.pow(parts[i].mean - mean, 2)))
                .sum();
        check("contaminated", Filters.kalman().loss(Loss.contaminated()), y, new Normal(mean, variance));
        assertThat(page()).contains(format("%.2f, %.2f and %.2f", p[0], p[1], p[2]));
    }

    private void check(String name, Method method, double y, Normal expected) throws IOException {
        Filter filter = method.bind(model);
        Belief level = start(filter);
        filter.observe(level, 1.0, gauge, y);

        assertThat(level.mean(0)).as(name).isCloseTo(expected.mean, within(1e-10));
        assertThat(level.covariance(0, 0)).as(name).isCloseTo(expected.variance, within(1e-10));
        assertThat(page()).contains(format("%-12s y = %.0f: N(%.2f, %.2f)", name, y, expected.mean, expected.variance));
    }

    private static Belief start(Filter filter) {
        Belief level = filter.start();
        filter.predict(level, 0.0);
        return level;
    }

    private static double density(double e, double variance) {
        return Math.exp(-e * e / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    private static String page() throws IOException {
        return Files.readString(Path.of("../docs/mathematics.md"));
    }
}
