package dev.steelyard.jobs.fitting;

import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Method;
import dev.steelyard.filters.Method.Trait;
import dev.steelyard.filters.diagnostics.InnovationCheck;
import dev.steelyard.filters.fitting.Fit;
import dev.steelyard.filters.fitting.GibbsSampler;
import dev.steelyard.filters.fitting.MaximumLikelihood;
import dev.steelyard.filters.fitting.NoisePrior;
import dev.steelyard.filters.fitting.Parameter;
import dev.steelyard.filters.fitting.ParameterPrior;
import dev.steelyard.filters.fitting.Posterior;
import dev.steelyard.filters.fitting.PosteriorSampler;
import dev.steelyard.filters.fitting.Values;
import dev.steelyard.jobs.definition.DefinitionException;
import dev.steelyard.jobs.definition.JobDefinition;
import dev.steelyard.jobs.definition.JobDocument;
import dev.steelyard.jobs.definition.Setting;
import dev.steelyard.jobs.files.FileRun;
import dev.steelyard.jobs.output.Sink;
import dev.steelyard.jobs.tracks.RowOutcome;
import dev.steelyard.models.Reading;
import dev.steelyard.streams.Job;
import dev.steelyard.streams.JobException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fits a job's parameters, or its noise. Each trial is the job's document with other numbers, so any type can be fitted. */
public final class JobFit {
    // What rounding the printed estimates may change the log-likelihood by.
    private static final double ROUNDING = 5e-7;
    private static final int SCREENINGS = 3;

    private final JobDefinition job;
    private final JobDocument document;
    private final FitFilter filter;
    private final FitTracks data = new FitTracks();
    private final List<String> warnings = new ArrayList<>();

    /** Refuses a pair, and a job with no noise to fit. */
    public JobFit(Job given) {
        job = given.definition();
        if (job.document() == null) {
            throw new JobException("only a job that was read from text can be fitted: use MaximumLikelihood");
        }
        document = job.document();
        filter = new FitFilter(job, document);
        try {
            warnings.addAll(job.filter().warnings());
        } catch (DefinitionException e) {
            throw new JobException(e);
        }
        if (new Unknowns(document, false).parameters.isEmpty()) {
            if (!document.parameters().isEmpty()) {
                throw new JobException(
                        document.source() + " has nothing to fit: its parameters are all fixed or online");
            }
            throw new JobException(document.source() + " has no noise to fit: give its motion a positive q or Q,"
                    + " or a sensor a positive sd or R. Zeros stay zero");
        }
    }

    /** Passes on a warning about the input, beside those of the fit. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /** The run that gathers the readings, which must come before a fit. */
    public FileRun reading(Sink<RowOutcome.Rejection> rejections) {
        return new FileRun(job, data.readings, rejections).keepingReadings();
    }

    /** Takes a track's readings in place of a run's. */
    public void add(String track, List<Reading> own) {
        data.add(track, own);
    }

    /** By maximum likelihood. */
    public FittedJob byLikelihood(long seed, DoubleConsumer progress) {
        Unknowns unknowns = new Unknowns(document, true);
        Screened screened =
                screened(unknowns, filter.methods(unknowns), job.filter().learnsNoise(), seed, progress);
        Fit fit = screened.fit;
        warnings.addAll(fit.warnings());
        Map<String, Map<String, Double>> table = table(unknowns, fit.values(), (name, row) -> {
            double error = fit.standardErrors().get(name);
            row.put("standardError", unknowns.errorAsGiven(name, fit.values().get(name), error));
        });
        // A particle filter's likelihood jumps with any change, so more digits would bring it no closer.
        boolean rough = filter.method(document).has(Trait.MONTE_CARLO);
        for (int digits = digits(table); ; digits++) {
            JobDefinition printed = printed(unknowns.numbers(fit.values()), digits);
            JobDocument text = Objects.requireNonNull(printed.document());
            double reached = data.run(filter.method(text).bind(printed.model()), screened.tracks, null);
            if (rough || digits >= FittedJob.ALL_DIGITS || Math.abs(reached - fit.logLikelihood()) < ROUNDING) {
                return result(
                        "likelihood", printed, reached + data.jacobian(printed, filter, screened.tracks), table, null);
            }
        }
    }

    /** By Gibbs sampling, with so many draws in each chain. The estimates are the posterior medians. */
    public FittedJob byGibbs(NoisePrior prior, int draws, long seed, DoubleConsumer progress) {
        return byConjugacy(
                "gibbs",
                seed,
                (sampler, tracks) ->
                        sampler.prior(prior).draws(draws).onProgress(progress).sample(tracks));
    }

    /** The same by {@link GibbsSampler#variational}. */
    public FittedJob byVariational(NoisePrior prior, int draws, long seed) {
        return byConjugacy(
                "variational",
                seed,
                (sampler, tracks) -> sampler.prior(prior).draws(draws).variational(tracks));
    }

    private FittedJob byConjugacy(
            String method, long seed, BiFunction<GibbsSampler, List<List<Reading>>, Posterior> run) {
        if (!job.model().isLinear()) {
            throw new JobException("--method " + method + " needs a linear model, and " + document.source()
                    + " has none: use --method likelihood or posterior");
        }
        boolean outliers = job.filter().learnsNoise() || filter.hasLoss();
        List<List<Reading>> tracks = outliers || filter.hasGate()
                ? screened(new Unknowns(document, true), values -> Filters.kalman(), outliers, seed, share -> {}).tracks
                : data.tracks();
        ConjugateFit fit = ConjugateFit.of(document, sampler -> run.apply(sampler.seed(seed), tracks), warnings::add);
        return result(method, fit.unknowns(), fit.posterior());
    }

    /** By {@link PosteriorSampler}, with so many draws in all. The estimates are the posterior medians. */
    public FittedJob byPosterior(GibbsOptions gibbs, int draws, long seed, DoubleConsumer progress) {
        Unknowns unknowns = new Unknowns(document, true, true, gibbs.loss() == null ? "" : heldNoise());
        Function<Values, Method> methods = gibbs.loss() == null ? filter.methods(unknowns) : filter.own(unknowns);
        PosteriorSampler sampler = PosteriorSampler.of(
                        unknowns.parameters, values -> unknowns.at(values).model())
                .methods(methods)
                .draws(draws)
                .seed(seed)
                .onProgress(progress);
        for (Map.Entry<String, ParameterPrior> prior : unknowns.priors.entrySet()) {
            sampler = sampler.prior(prior.getKey(), prior.getValue());
        }
        for (String name : unknowns.variances) {
            sampler = sampler.variance(name);
        }
        boolean outliers = job.filter().learnsNoise();
        List<List<Reading>> tracks = gibbs.loss() == null && (outliers || filter.hasGate())
                ? screened(unknowns, methods, outliers, seed, share -> {}).tracks
                : data.tracks();
        Posterior posterior = gibbs.applyTo(sampler).sampleByKey(tracks, data.keys());
        return result("posterior", unknowns, posterior, gibbs);
    }

    /** Prediction errors fix the ratios of the noises and not their scale, so a loss leaves one as it is written. */
    private String heldNoise() {
        List<Parameter> all = new Unknowns(document, true, true).parameters;
        Optional<String> held = all.stream()
                .map(Parameter::name)
                .filter(name ->
                        name.startsWith("sensors.") && document.parameters().isEmpty() && all.size() > 1)
                .findFirst();
        held.ifPresent(name -> warnings.add(
                "A loss of prediction errors fixes only the ratios of the noises, so " + name + " was not fitted."));
        return held.orElse("");
    }

    private FittedJob result(String method, Unknowns unknowns, Posterior posterior) {
        return result(method, unknowns, posterior, GibbsOptions.BAYES);
    }

    private FittedJob result(String method, Unknowns unknowns, Posterior posterior, GibbsOptions gibbs) {
        warnings.addAll(posterior.warnings());
        Map<String, Map<String, Double>> table = table(unknowns, posterior.medians(), (name, row) -> {
            // Gibbs sampling has the moments of the variances, which are not those of what the job gives.
            if (method.equals("posterior")) {
                row.put("mean", posterior.means().get(name));
                row.put("sd", posterior.standardDeviations().get(name));
            }
            row.put("low", unknowns.asGiven(name, posterior.quantiles(0.025).get(name)));
            row.put("high", unknowns.asGiven(name, posterior.quantiles(0.975).get(name)));
            row.put("ess", Math.rint(posterior.effectiveSampleSizes().get(name)));
            row.put("rHat", posterior.rHats().get(name));
        });
        // A certificate is for the very values that were drawn.
        int digits = posterior.certificate().isPresent() ? FittedJob.ALL_DIGITS : digits(table);
        JobDefinition printed = printed(unknowns.numbers(posterior.representative()), digits);
        double jacobian = gibbs.loss() == null ? posterior.eta() * data.jacobian(printed, filter, data.tracks()) : 0;
        GibbsSummary summary =
                new GibbsSummary(gibbs, posterior, Set.copyOf(data.keys()).size());
        return result(method, printed, Double.NaN, table, new JobDraws(unknowns, posterior, jacobian, summary));
    }

    /** {@code uncertainty} adds a method's own figures to the row of each parameter. */
    private static Map<String, Map<String, Double>> table(
            Unknowns unknowns, Values estimates, BiConsumer<String, Map<String, Double>> uncertainty) {
        Map<String, Map<String, Double>> table = new LinkedHashMap<>();
        for (Parameter parameter : unknowns.parameters) {
            String name = parameter.name();
            Map<String, Double> row = new LinkedHashMap<>();
            row.put("start", unknowns.asGiven(name, parameter.start()));
            row.put("estimate", unknowns.asGiven(name, estimates.get(name)));
            uncertainty.accept(name, row);
            table.put(name, row);
        }
        return table;
    }

    private FittedJob result(
            String method,
            JobDefinition printed,
            double logLikelihood,
            Map<String, Map<String, Double>> table,
            @Nullable JobDraws draws) {
        // The best noise for a wrong model can be absurd, and still have a small standard error.
        InnovationCheck check = new InnovationCheck();
        data.run(printed.method().bind(printed.model()), data.tracks(), check);
        String misfit = document.parameters().isEmpty()
                ? "Even the fitted noise does not suit the readings. "
                : "The fitted job does not suit the readings, and fit changes only the noise that its parameters give. ";
        check.warnings().forEach(warning -> warnings.add(misfit + warning));
        return new FittedJob(Job.of(printed), method, logLikelihood, table, draws, List.copyOf(warnings));
    }

    private static int digits(Map<String, Map<String, Double>> table) {
        return table.values().stream().mapToInt(FittedJob::digits).max().orElseThrow();
    }

    /** With so many digits, or more where rounding reaches the end of a range or makes a matrix indefinite. */
    private JobDefinition printed(Map<Setting, Double> numbers, int digits) {
        try {
            return document.rewritten(numbers, digits).definition();
        } catch (DefinitionException e) {
            if (digits >= FittedJob.ALL_DIGITS) {
                throw e;
            }
            return printed(numbers, digits + 1);
        }
    }

    private record Screened(Fit fit, List<List<Reading>> tracks) {}

    /** Fits to the {@link ScreenedReadings}, and again while the fitted noise leaves out different ones. */
    private Screened screened(
            Unknowns unknowns, Function<Values, Method> methods, boolean outliers, long seed, DoubleConsumer progress) {
        MaximumLikelihood search = MaximumLikelihood.of(
                        unknowns.parameters, values -> unknowns.at(values).model())
                .methods(methods)
                .seed(seed)
                .onProgress(progress);
        List<List<Reading>> tracks = data.tracks();
        if (!outliers && !filter.hasGate()) {
            return new Screened(search.fit(tracks), tracks);
        }
        ScreenedReadings screen =
                ScreenedReadings.of(job, tracks, outliers).orElse(new ScreenedReadings(tracks, new BitSet()));
        for (int round = 1; ; round++) {
            Fit fit = search.fit(screen.tracks());
            Optional<ScreenedReadings> next =
                    ScreenedReadings.of(unknowns.at(fit.values()).definition(), tracks, outliers);
            boolean settled = next.isPresent() && next.get().leftOut().equals(screen.leftOut());
            if (settled || next.isEmpty() || round == SCREENINGS) {
                warnOfScreen(screen.leftOut().cardinality(), settled);
                return new Screened(fit, screen.tracks());
            }
            screen = next.get();
        }
    }

    private void warnOfScreen(int leftOut, boolean settled) {
        if (leftOut > 0) {
            String count = leftOut + (leftOut == 1 ? " reading" : " readings");
            warnings.add(
                    filter.hasGate()
                            ? "The gate left " + count + " out of the fit."
                                    + " If it cuts into the ordinary ones, the fitted noise is too small."
                            : "The fit left out " + count + " that the job's filter sets aside.");
        }
        if (!settled && filter.hasGate()) {
            warnings.add("Under the fitted noise the gate refuses other readings than those left out of the fit."
                    + " Widen the gate, or use a loss in its place.");
        }
    }
}
