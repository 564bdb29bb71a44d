package dev.steelyard.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.steelyard.streams.Job;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitCommandTest {
    private static final String UNKNOWN_MEAN = """
            parameters:
              mean: {value: 1, prior: {type: normal, mean: 0, sd: 3}}
            motion: {type: random-walk, states: [level], q: 0}
            sensors: {gauge: {type: direct, fields: [y], sd: 2}}
            prior: {mean: mean, sd: 0}
            """;

    private static final String JOB = "../examples/nile.yaml";
    private static final String NILE = "../examples/nile.csv";

    @TempDir
    Path folder;

    private static Call fit(String input, String... arguments) {
        return Call.of(
                input.getBytes(StandardCharsets.UTF_8),
                Stream.concat(Stream.of("fit", JOB), Stream.of(arguments)).toArray(String[]::new));
    }

    @Test
    void printsTheJobAndReportsTheRest() throws IOException {
        Path summary = folder.resolve("summary.json");
        Path rejects = folder.resolve("rejects.jsonl");
        Call call = fit(
                Files.readString(Path.of(NILE)) + "1971,flood\n",
                "-",
                "--summary",
                "" + summary,
                "--rejects",
                "" + rejects);
        assertThat(call.code()).isZero();
        assertThat(call.out())
                .isEqualTo(Files.readString(Path.of(JOB))
                        .replace("1469.1", "1469.18")
                        .replace("15099", "15098.5"));
        assertThat(call.err()).contains("1 invalid", "motion.q", "standard error");
        assertThat(Files.readString(rejects)).contains("flood");
        JsonNode json = new ObjectMapper().readTree(summary.toFile());
        assertThat(json.get("logLikelihood").asDouble()).isCloseTo(-632.5456251, within(1e-6));
        assertThat(json.at("/parameters/motion.q/estimate").asDouble()).isCloseTo(1469.18, within(0.1));
    }

    @Test
    void samplesIntoAFile() throws IOException {
        Path output = folder.resolve("fitted.yaml");
        Call call = fit(
                "", NILE, "--method", "gibbs", "--prior", "inverse-wishart", "--draws", "50", "--output", "" + output);
        assertThat(call.out()).isEmpty();
        assertThat(call.err()).contains("97.5%", "R-hat", "Take more draws");
        assertThat(Job.load(output).model().states()).containsExactly("level");
    }

    // The readings are N(mean, 2^2) and the prior N(0, 3^2), so the posterior is N(27 / 8, 9 / 10), and the readings
    // are jointly N(0, 4 I + 9): its determinant is 2560, and their quadratic form 71 / 4 - 9 * 15^2 / 160.
    @Test
    void samplesAPosteriorWithItsEvidence() throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), UNKNOWN_MEAN);
        Path summary = folder.resolve("summary.json");
        Path samples = folder.resolve("samples.csv");
        String line = "fit %s - --method posterior --draws 500 --summary %s --samples %s";
        Call call = Call.of(
                "y\n1\n3\n5\n6\n".getBytes(StandardCharsets.UTF_8),
                line.formatted(job, summary, samples).split(" "));
        JsonNode json = new ObjectMapper().readTree(summary.toFile());
        JsonNode found = json.at("/parameters/mean");
        double sd = Math.sqrt(0.9);
        double error = sd / Math.sqrt(found.get("ess").asDouble());
        assertThat(found.get("mean").asDouble()).isCloseTo(27.0 / 8, within(4 * error));
        assertThat(found.get("sd").asDouble()).isCloseTo(sd, within(4 * error));
        assertThat(found.get("low").asDouble()).isCloseTo(27.0 / 8 - 1.96 * sd, within(11 * error));
        assertThat(found.get("high").asDouble()).isCloseTo(27.0 / 8 + 1.96 * sd, within(11 * error));
        double evidence = -(4 * Math.log(2 * Math.PI) + Math.log(2560) + 71.0 / 4 - 9.0 * 225 / 160) / 2;
        assertThat(json.get("logEvidence").asDouble())
                .isCloseTo(evidence, within(4 * json.get("logEvidenceError").asDouble()));
        assertThat(Job.parse(call.out()).model().prior().mean()[0])
                .isCloseTo(found.get("estimate").asDouble(), within(1e-5));
        assertThat(call.err()).contains("The prior of mean is normal(mean 0, sd 3).");
        assertThat(Files.readAllLines(samples)).hasSize(501).startsWith("mean");
    }

    private Call underLoss(String rows, String flags) throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                input: {key: id}
                parameters:
                  mean: {value: 1, prior: {type: normal, mean: 0, sd: 3}}
                motion: {type: random-walk, states: [level], q: 0}
                sensors: {gauge: {type: direct, fields: [y], sd: 100}}
                prior: {mean: mean, sd: 0}
                """);
        String line = "fit %s - --method posterior --draws 200 --summary %s %s";
        return Call.of(
                ("id,y\n" + rows).getBytes(StandardCharsets.UTF_8),
                line.formatted(job, folder.resolve("summary.json"), flags).split(" "));
    }

    // The sensor's sd plays no part. Half of a squared error, at the rate 1 / 4, gives the posterior of the test above.
    @Test
    void samplesAGibbsPosteriorAndSaysWhyOneKeyHasNoCertificate() throws IOException {
        Call call = underLoss("a,1\na,3\na,5\na,6\n", "--loss gaussian --eta 0.25 --cap 1000");
        JsonNode json =
                new ObjectMapper().readTree(folder.resolve("summary.json").toFile());
        double error = Math.sqrt(0.9 / json.at("/parameters/mean/ess").asDouble());
        assertThat(json.at("/parameters/mean/mean").asDouble()).isCloseTo(27.0 / 8, within(4 * error));
        assertThat(json.get("eta").asDouble()).isEqualTo(0.25);
        assertThat(json.has("certificate")).isFalse();
        assertThat(call.err()).contains("no certificate, as there is only one key");
    }

    @Test
    void certifiesTheJobThatItPrints() throws IOException {
        String rows = "a,1\nb,3\nb,5\nc,60\n";
        Call call = underLoss(rows, "--loss absolute --cap 10");
        double mean = Job.parse(call.out()).model().prior().mean()[0];
        double loss = (Math.abs(1 - mean) + (Math.abs(3 - mean) + Math.abs(5 - mean)) / 2 + 10) / 3;
        JsonNode found = new ObjectMapper()
                .readTree(folder.resolve("summary.json").toFile())
                .get("certificate");
        assertThat(found.get("loss").asDouble()).isCloseTo(loss, within(1e-13));
        assertThat(found.get("keys").asInt()).isEqualTo(3);
        assertThat(found.get("bound").asDouble()).isStrictlyBetween(loss, 10.0);
        assertThat(call.err()).contains("with 95% confidence");
        assertThat(underLoss(rows, "--loss absolute").err()).contains("no certificate", "--cap");
    }

    // Half of a squared error stands for a log-likelihood at the rate 1 / variance, and these have a variance of 2e-6.
    @Test
    void findsARateInTheReadingsUnits() throws IOException {
        Call call = underLoss("a,0.002\na,-0.002\na,0\na,0\n".repeat(10), "--loss gaussian");
        JsonNode json =
                new ObjectMapper().readTree(folder.resolve("summary.json").toFile());
        assertThat(json.get("eta").asDouble()).isBetween(0.25e6, 1e6);
        assertThat(call.err()).contains("from the spread of the losses");
    }

    @Test
    void saysHowManyLossesReachTheCap() throws IOException {
        String flags = "--loss absolute --eta 1 --cap 20";
        assertThat(underLoss("a,1\na,2\na,3\na,2\na,90\n", flags).err())
                .contains("20% of the losses reach the cap")
                .doesNotContain("Raise the cap");
        assertThat(underLoss("a,1\na,70\na,80\na,90\n", flags).err()).contains("cuts off 75%", "Raise the cap");
        JsonNode json =
                new ObjectMapper().readTree(folder.resolve("summary.json").toFile());
        assertThat(json.get("cappedShare").asDouble()).isEqualTo(0.75);
    }

    // The posterior mean is 9 / 13 of the readings' mean: 2.1 and 21, where the prior has an sd of 3.
    @Test
    void gibbsSamplingWarnsOfAPriorThatConflicts() throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), UNKNOWN_MEAN);
        String[] line = {"fit", "" + job, "-", "--method", "gibbs", "--draws", "100"};
        assertThat(Call.of("y\n3\n".getBytes(StandardCharsets.UTF_8), line).err())
                .contains("mean")
                .doesNotContain("conflict");
        assertThat(Call.of("y\n30\n".getBytes(StandardCharsets.UTF_8), line).err())
                .contains("put mean far out in a tail of its prior");
    }

    @Test
    void refusesAWrongLossOrRate() throws IOException {
        assertThat(fit("", NILE, "--loss", "absolute").err()).contains("--loss needs --method posterior");
        assertThat(underLoss("", "--loss absolut").err()).contains("--loss", "absolute");
        assertThat(underLoss("", "--eta 0").err()).contains("--eta must be safe-bayes or a number above 0");
        assertThat(underLoss("", "--cap 3").err()).contains("--cap needs --loss");
    }

    @Test
    void neverLosesAFileToItsDraws() throws IOException {
        Path data = Files.copy(Path.of(NILE), folder.resolve("nile.csv"));
        assertThat(fit("", "" + data, "--method", "posterior", "--samples", "" + data)
                        .err())
                .contains("--samples would overwrite");
        assertThat(fit("year,volume\n", "-", "--method", "posterior", "--samples", "" + data)
                        .code())
                .isEqualTo(1);
        assertThat(data).hasSameBinaryContentAs(Path.of(NILE));
    }

    @Test
    void refusesWrongCallsAndEmptyFiles() {
        assertThat(fit("", NILE, "--prior", "half-t").err()).contains("--prior needs --method gibbs");
        assertThat(fit("", NILE, "--method", "gibbs", "--prior", "flat").code()).isEqualTo(2);
        assertThat(fit("", NILE, "--report", "-").err()).contains("--report needs --method posterior or gibbs");
        assertThat(fit("year,volume\n", "-").code()).isEqualTo(1);
    }
}
