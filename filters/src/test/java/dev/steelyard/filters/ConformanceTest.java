package dev.steelyard.filters;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.steelyard.models.DiscreteMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motions;
import dev.steelyard.models.Prior;
import dev.steelyard.models.Reading;
import dev.steelyard.models.Sensor;
import dev.steelyard.models.Sensors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConformanceTest {
    private static final Path CASES = Path.of("src/test/resources/conformance");
    private static final ObjectMapper JSON = new ObjectMapper();

    static List<String> cases() throws IOException {
        try (Stream<Path> files = Files.list(CASES)) {
            List<String> names = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".json"))
                    .sorted()
                    .toList();
            assertThat(names).hasSize(25);
            return names;
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void kalmanGivesTheExactAnswer(String name) throws IOException {
        JsonNode json = JSON.readTree(CASES.resolve(name).toFile());
        DiscreteMotion motion = Motions.linear(matrix(json.get("F")), matrix(json.get("Q")));
        Sensor sensor = Sensors.linear(matrix(json.get("H")), matrix(json.get("R")));
        Prior prior = Prior.gaussian(vector(json.get("x0")), matrix(json.get("P0")));
        Filter filter = Filters.kalman()
                .bind(Model.of(json.has("B") ? motion.withControls(matrix(json.get("B"))) : motion, prior, sensor));
        Belief belief = filter.start();
        double[][] y = matrix(json.get("y"));
        List<Belief> filtered = new ArrayList<>();
        for (int t = 0; t < y.length; t++) {
            Reading reading = Reading.of(sensor).at(t).values(y[t]);
            filter.observe(
                    belief, json.has("B") ? reading.control(vector(json.get("u").get(t))) : reading);
            filtered.add(belief.copy());
        }

        JsonNode expected = json.get("expected");
        double tolerance = json.get("tolerance").asDouble();
        double rounding = 0;
        for (int k = 0; k < expected.get("steps").size(); k++) {
            Belief then = filtered.get(expected.get("steps").get(k).asInt());
            rounding = Math.max(
                    rounding,
                    judge(
                            then.mean(),
                            then.covariance(),
                            vector(expected.get("mean").get(k)),
                            matrix(expected.get("cov").get(k)),
                            vector(json.get("sdFloor")),
                            tolerance));
        }
        long read = Arrays.stream(y)
                .flatMapToDouble(Arrays::stream)
                .filter(Double::isFinite)
                .count();
        assertThat(belief.logLikelihood())
                .isCloseTo(expected.get("logLikelihood").asDouble(), within(read * (tolerance + rounding)));
    }

    /** Checks one step, and returns its allowance for rounding. */
    static double judge(
            double[] gotMean,
            double[][] gotCovariance,
            double[] mean,
            double[][] covariance,
            double[] floor,
            double tolerance) {
        double[] sd = new double[mean.length];
        Arrays.setAll(sd, i -> Math.max(Math.sqrt(covariance[i][i]), floor[i]));
        double rounding = 0x1p-46
                * IntStream.range(0, sd.length)
                        .mapToDouble(i -> Math.abs(mean[i]) / sd[i])
                        .max()
                        .orElseThrow();
        assertThat(rounding).isFinite();
        for (int i = 0; i < sd.length; i++) {
            assertThat(gotMean[i]).as("mean %d", i).isCloseTo(mean[i], within((tolerance + rounding) * sd[i]));
            for (int j = 0; j < sd.length; j++) {
                assertThat(gotCovariance[i][j])
                        .as("covariance %d, %d", i, j)
                        .isCloseTo(covariance[i][j], within(tolerance * sd[i] * sd[j]));
            }
        }
        return rounding;
    }

    private static double[] vector(JsonNode node) {
        return node.valueStream()
                .mapToDouble(value -> value.isNull() ? NaN : value.asDouble())
                .toArray();
    }

    private static double[][] matrix(JsonNode node) {
        return node.valueStream().map(ConformanceTest::vector).toArray(double[][]::new);
    }
}
