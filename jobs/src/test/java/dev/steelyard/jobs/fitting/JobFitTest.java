package dev.steelyard.jobs.fitting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.fitting.NoisePrior;
import dev.steelyard.filters.fitting.Parameter;
import dev.steelyard.jobs.definition.NoiseSetting.Kind;
import dev.steelyard.jobs.output.Sink;
import dev.steelyard.models.LinearSensor;
import dev.steelyard.models.Model;
import dev.steelyard.models.numerics.Matrices;
import dev.steelyard.streams.Job;
import dev.steelyard.streams.JobException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFitTest {
    // The squares about the mean sum to 32, so with a diffuse constant level R = 32 / 7 and sd = 2.13809.
    private static final String SAMPLE = "y\n2\n4\n4\n4\n5\n5\n7\n9\n";
    private static final String CONSTANT = "motion: {type: random-walk, states: [x], q: 0}\n";
    private static final String GAUGE = CONSTANT + "sensors: {g: {type: direct, fields: [y], R: 1}}\n";

    static JobFit read(String job, String rows) throws IOException {
        JobFit fit = new JobFit(Job.parse(job));
        fit.reading(Sink.text(OutputStream.nullOutputStream(), Object::toString))
                .over("rows.csv", new ByteArrayInputStream(rows.getBytes(StandardCharsets.UTF_8)));
        return fit;
    }

    private static FittedJob fit(String job, String rows) throws IOException {
        return read(job, rows).byLikelihood(0, share -> {});
    }

    private static List<String> names(String job, boolean correlations) {
        return new Unknowns(Job.parse(job).definition().document(), correlations)
                .parameters.stream().map(Parameter::name).toList();
    }

    // The rows of a key that expires make two tracks.
    @Test
    void aLossFitsTheRatioOfTheNoisesAndCountsAKeyOnce() throws IOException {
        String job = """
                input: {key: id, time: t, expire: 10}
                motion: {type: random-walk, states: [x], q: 1}
                sensors: {g: {type: direct, fields: [y], R: 1.5}}
                """;
        FittedJob fitted = read(job, "id,t,y\na,0,2\na,1,4\na,2,3\na,100,5\na,101,9\na,102,7\n")
                .byPosterior(GibbsOptions.parse("{type: huber, threshold: 1}", "2", "5"), 100, 0, share -> {});
        assertThat(fitted.parameters()).containsOnlyKeys("motion.q");
        assertThat(fitted.text()).contains("R: 1.5}");
        assertThat(String.join(" ", fitted.lines())).contains("sensors.g.R was not fitted", "only one key");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF# \uD83C\uDF0A 10\r\n" + CONSTANT
                        + "sensors:\r\n  g: {type: direct, fields: [y], sd: &n10 '%s'} # 10\r\n",
                "{\n\t\"motion\": {\"type\": \"random-walk\", \"states\": [\"x\"], \"q\": 0.0},\n"
                        + "\t\"sensors\": {\"g\": {\"type\": \"direct\", \"fields\": [\"y\"], \"sd\": [%s]}}}"
            })
    void changesNothingButTheNoise(String job) throws IOException {
        FittedJob fitted = fit(job.formatted("10"), SAMPLE);
        assertThat(fitted.text()).isEqualTo(job.formatted("2.13809"));
        assertThat(fitted.parameters().values().iterator().next().get("standardError"))
                .isCloseTo(2.13809 / Math.sqrt(14), within(1e-3));
    }

    @Test
    void findsEverySetting() {
        String job = """
                motion:
                  type: sum
                  parts:
                    - {type: trend, state: t, levelQ: 0, rateQ: 1}
                    - {type: matern, state: m, nu: 0.5, sd: 2, length: 3}
                    - {type: linear, states: [a, b, c], F: 1, Q: [[0, 0, 0], [0, 2, 1], [0, 1, 2]]}
                    - {type: linear, states: [d, e], F: 1, Q: [[1, 0], [0, 2]]}
                sensors:
                  a: {type: direct, fields: [p, q, r, s], sd: [&same 1, *same, 0, 2], bias: {sd: 4}}
                  b: {type: direct, fields: [u, v], R: [[4, 1], [1, 2]]}
                prior: {mean: 0, sd: 5}
                """;
        assertThat(names(job, false))
                .containsExactly(
                        "motion.parts[0].rateQ",
                        "motion.parts[1].sd",
                        "motion.parts[2].Q[1][1]",
                        "motion.parts[3].Q[0][0]",
                        "motion.parts[3].Q[1][1]",
                        "sensors.a.sd[0]",
                        "sensors.a.sd[3]",
                        "sensors.b.R[0][0]");
        assertThat(names(job, true)).endsWith("sensors.b.R[1][1]", "sensors.b.R[0][1] correlation");
    }

    // With diffuse means the estimate is the sample covariance, whose divisor is n - 1.
    @Test
    void fitsASensorsWholeCovariance() throws IOException {
        String job = "motion: {type: random-walk, states: [x, z], q: 0}\n"
                + "sensors: {g: {type: direct, fields: [a, b], R: [[1, -0.1], [-0.1, 1]]}}";
        Model model =
                Job.parse(fit(job, "a,b\n1,2\n2,1\n3,6\n4,4\n5,7\n").text()).model();
        assertThat(Matrices.flat(((LinearSensor) model.sensors().get(0)).noise().orElseThrow()))
                .containsExactly(new double[] {2.5, 3.25, 3.25, 6.5}, within(1e-3));
    }

    // R | y is IW(4 + 4, start + squares), so 11 / R[0][0] is chi-squared with 7 degrees of freedom. The regression
    // R[0][1] / R[0][0] is symmetric about 12.9 / 11.
    @Test
    void samplesASensorsWholeCovariance() throws IOException {
        String job = "motion: {type: random-walk, states: [x, z], q: 0}\n"
                + "sensors: {g: {type: direct, fields: [a, b], R: [[1, -0.1], [-0.1, 1]]}}";
        FittedJob fitted =
                read(job, "a,b\n1,2\n2,1\n3,6\n4,4\n5,7\n").byGibbs(NoisePrior.inverseWishart(1), 500, 0, share -> {});
        double[][] r = ((LinearSensor)
                        Job.parse(fitted.text()).model().sensors().get(0))
                .noise()
                .orElseThrow();
        assertThat(r[0][0]).isCloseTo(11 / 6.3458, within(0.15));
        assertThat(r[0][1] / Math.sqrt(r[0][0] * r[1][1]))
                .isCloseTo(
                        fitted.parameters().get("sensors.g.R[0][1] correlation").get("estimate"), within(1e-5));
        double[][] rho = fitted.draws().byName().get("sensors.g.R[0][1] correlation");
        double[][] first = fitted.draws().byName().get("sensors.g.R[0][0]");
        double[][] second = fitted.draws().byName().get("sensors.g.R[1][1]");
        assertThat(IntStream.range(0, 500)
                        .mapToDouble(i -> rho[0][i] * Math.sqrt(second[0][i] / first[0][i]))
                        .average()
                        .orElseThrow())
                .isCloseTo(12.9 / 11, within(0.1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [[2, 1, 1], [1, 2, 1], [1, 1, 2]]       | 6
            [[2, 1, 0], [1, 2, 0], [0, 0, 2]]       | 4
            [[2, 1, 0], [1, 2, 0], [0, 0, 0]]       | 3
            [[2, 1, 0], [1, 2, 1], [0, 1, 2]]       | 1
            [[2, -1, -1], [-1, 2, -1], [-1, -1, 2]] | 1
            [[&v 2, 1, 1], [1, *v, 1], [1, 1, 2]]   | 1
            """)
    void onlyScalesAMatrixThatGibbsSamplingCannotDraw(String q, int parameters) {
        String job = "motion: {type: random-walk, states: [a, b, c], q: " + q + "}\n"
                + "sensors: {g: {type: direct, fields: [y], R: 0}}";
        assertThat(new Unknowns(Job.parse(job).definition().document(), Set.of(Kind.PROCESS_COVARIANCE)).parameters)
                .hasSize(parameters);
    }

    @Test
    void aMotionThatMixesItsNoiseKeepsItsShape() throws IOException {
        String job = GAUGE.replace(
                CONSTANT, "motion: {type: continuous, states: [x, v], A: [[0, 1], [-1, 0]], Q: [[2, 1], [1, 2]]}\n");
        FittedJob fitted = read(job, SAMPLE).byVariational(NoisePrior.halfT(), 100, 0);
        assertThat(fitted.parameters()).containsOnlyKeys("motion.Q[0][0]", "sensors.g.R");
        assertThat(fitted.warnings()).anyMatch(warning -> warning.contains("keeps its shape"));
        assertThat(fitted.fields()).containsKey("elbo");
    }

    @Test
    void poolsKeys() throws IOException {
        assertThat(fit("input: {key: k}\n" + GAUGE, "k,y\na,1\nb,100\na,3\nb,104\n")
                        .text())
                .contains("R: 5}");
    }

    @Test
    void leavesGatedReadingsOut() throws IOException {
        FittedJob fitted = fit(GAUGE + "filter: {gate: 100}", SAMPLE + "5\n5\n1000\n5\n");
        assertThat(fitted.text()).contains("R: 3.2}", "gate: 100");
        assertThat(fitted.warnings()).singleElement().asString().contains("left 1 reading out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"niw", "noise-learning", "particle"})
    void fitsUnderTheKalmanFilterWhereThatIsBetter(String type) throws IOException {
        FittedJob fitted = fit(GAUGE + "filter: {type: " + type + "}", SAMPLE);
        assertThat(fitted.text()).contains("R: 4.57143}", type);
        assertThat(fitted.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"type: self-tuning", "type: noise-learning, loss: contaminated"})
    void leavesOutWhatAFilterThatLearnsItsNoiseSetsAside(String filter) throws IOException {
        // Every tenth row is an outlier. The other 180 are 4 and 6 in turn, so R = 180 / 179.
        String rows = "y\n" + "4\n6\n4\n6\n4\n6\n4\n6\n4\n1000\n6\n4\n6\n4\n6\n4\n6\n4\n6\n-70\n".repeat(10);
        FittedJob fitted = fit(GAUGE.replace("R: 1", "R: 9") + "filter: {" + filter + "}", rows);
        assertThat(fitted.text()).contains("R: 1.00559}");
        assertThat(fitted.warnings()).anyMatch(warning -> warning.contains("left out 20 readings"));
    }

    // R | y is inverse-gamma((3 + 7) / 2, (4 + 32) / 2).
    @ParameterizedTest
    @CsvSource({"gaussian, ''", "contaminated, 1000", "huber, 1000"})
    void samplesAStandardDeviationWithoutTheOutliers(String loss, String outlier) throws IOException {
        var row = read(GAUGE.replace("R: 1", "sd: 2") + "filter: {loss: " + loss + "}", SAMPLE + outlier)
                .byGibbs(NoisePrior.inverseWishart(1), 1000, 0, share -> {})
                .parameters()
                .get("sensors.g.sd");
        var precision = GammaDistribution.of(5, 1 / 18.0);
        Map.of("low", 0.025, "estimate", 0.5, "high", 0.975)
                .forEach((key, p) -> assertThat(precision.survivalProbability(Math.pow(row.get(key), -2)))
                        .isCloseTo(p, within(4 * Math.sqrt(p * (1 - p) / row.get("ess")))));
    }

    @Test
    void saysWhenAnOutlierHasMadeTheNoise() throws IOException {
        assertThat(fit(GAUGE, SAMPLE + "4\n5\n".repeat(30) + "9000\n").warnings())
                .anyMatch(warning -> warning.contains("Even the fitted noise") && warning.contains("heavy-tailed"));
    }

    @Test
    void saysThatNoiseOutsideTheParametersWasNotFitted() throws IOException {
        String job = """
                parameters: {mean: 1}
                motion: {type: random-walk, states: [level], q: 0}
                sensors: {g: {type: direct, fields: [y], sd: 0.01}}
                prior: {mean: mean, sd: 0}
                """;
        assertThat(fit(job, SAMPLE + "4\n5\n".repeat(30)).warnings())
                .anyMatch(warning -> warning.contains("only the noise that its parameters give"))
                .noneMatch(warning -> warning.contains("fitted noise"));
    }

    @Test
    void namesTheUnitsOfItsTableIfTheJobHasOthers() throws IOException {
        assertThat(fit(GAUGE.replace("R: 1", "sd: 60 deg"), SAMPLE).lines()).anyMatch(line -> line.contains("radians"));
        assertThat(fit(GAUGE, SAMPLE).lines()).noneMatch(line -> line.contains("radians"));
    }

    @Test
    void aRefusalSaysWhatToDo() {
        assertThatThrownBy(() -> read("pair: {type: gamma-poisson, fields: y}", SAMPLE))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("A pair job can be run");
        assertThatThrownBy(() -> read(GAUGE.replace("R: 1", "R: 0"), SAMPLE)).hasMessageContaining("no noise to fit");
        String counts = "motion: {type: random-walk, states: [x], q: 1}\nsensors: {g: {type: poisson, fields: [y]}}\n"
                + "prior: {mean: 0, sd: 1}\nfilter: {type: particle}";
        assertThatThrownBy(() -> read(counts, SAMPLE).byGibbs(NoisePrior.halfT(), 100, 0, share -> {}))
                .hasMessageContaining("use --method likelihood");
    }
}
