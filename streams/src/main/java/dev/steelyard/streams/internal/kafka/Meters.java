package dev.steelyard.streams.internal.kafka;

import dev.steelyard.filters.Update;
import dev.steelyard.streams.internal.tracks.Result;
import dev.steelyard.streams.internal.tracks.Verdict;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.streams.KafkaStreams;

/** A stream's metrics, shared by its threads. They count work as it is done, so some again after a failure. */
public final class Meters {
    public static final String RECORDS = "steelyard.records";
    public static final String REJECTS = "steelyard.rejects";
    public static final String KEYS = "steelyard.keys";
    public static final String LAG = "steelyard.lag";
    public static final String RUNNING = "steelyard.running";
    public static final String CONNECTED = "steelyard.connected";
    public static final String NIS = "steelyard.nis";
    public static final String ESS = "steelyard.ess";

    // A healthy consumer has an answer to its heartbeat each second.
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

    private final MeterRegistry registry;
    private final Tags tags;
    private final Map<String, Counter> statuses = new ConcurrentHashMap<>();
    private final Map<String, DistributionSummary> summaries = new ConcurrentHashMap<>();
    private final Set<WriteBehind> stores = ConcurrentHashMap.newKeySet();
    private final List<Meter> gauges = new ArrayList<>();
    private double answers;
    private long lastAnswered = System.nanoTime();

    /** Each is tagged with the application's name. */
    public Meters(MeterRegistry registry, String application) {
        this.registry = registry;
        tags = Tags.of("application", application);
        gauge(
                KEYS,
                "Keys that this instance holds",
                () -> stores.stream().mapToLong(WriteBehind::size).sum());
    }

    /** Adds the gauges that only a whole application has. */
    public void watch(KafkaStreams streams) {
        gauge(
                RUNNING,
                "1 while filtering; 0 while starting, restoring or rebalancing",
                () -> streams.state() == KafkaStreams.State.RUNNING ? 1 : 0);
        gauge(
                LAG,
                "Offsets that this instance has yet to fetch",
                () -> total(streams, "consumer-fetch-manager-metrics", "records-lag"));
        gauge(
                CONNECTED,
                "0 if no broker has answered for 10 seconds",
                () -> isAnswered(total(streams, "consumer-metrics", "response-total")) ? 1 : 0);
    }

    /** Takes the gauges out of the registry, so that a later stream can put in its own. */
    public void close() {
        gauges.forEach(registry::remove);
    }

    void watch(WriteBehind store) {
        stores.add(store);
    }

    void forget(WriteBehind store) {
        stores.remove(store);
    }

    void count(String status) {
        kept(statuses, status, this::records).increment();
    }

    void count(Verdict.Rejection rejection) {
        count(rejection.status());
        Counter.builder(REJECTS)
                .description("Rejected records, by the kind of cause")
                .tags(tags.and("cause", rejection.kind()))
                .register(registry)
                .increment();
    }

    void count(Result result) {
        count(result.status);
        for (Update update : result.updates) {
            if (update.dof() > 0 && Double.isFinite(update.nis())) {
                kept(summaries, update.sensor().name(), this::nis).record(update.nis() / update.dof());
            }
        }
        if (result.extras.get("ess") instanceof Double ess && !ess.isNaN()) {
            kept(summaries, "", noSensor -> ess()).record(ess);
        }
    }

    // A plain look takes no lock.
    private static <M> M kept(Map<String, M> meters, String name, Function<String, M> maker) {
        M meter = meters.get(name);
        return meter != null ? meter : meters.computeIfAbsent(name, maker);
    }

    private Counter records(String status) {
        return Counter.builder(RECORDS)
                .description("Input records, by what became of them")
                .tags(tags.and("status", status))
                .register(registry);
    }

    private static double total(KafkaStreams streams, String group, String name) {
        return streams.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals(name)
                        && metric.metricName().group().equals(group))
                .filter(metric ->
                        !metric.metricName().tags().getOrDefault("topic", "").endsWith("-changelog"))
                .mapToDouble(metric -> ((Number) metric.metricValue()).doubleValue())
                .filter(Double::isFinite)
                .sum();
    }

    private synchronized boolean isAnswered(double answersSoFar) {
        if (answersSoFar > answers) {
            lastAnswered = System.nanoTime();
        }
        answers = answersSoFar;
        return System.nanoTime() - lastAnswered < LONGEST_SILENCE.toNanos();
    }

    private DistributionSummary nis(String sensor) {
        return DistributionSummary.builder(NIS)
                .description(
                        "Normalised innovation squared for each degree of freedom: 1 on average if the model is right")
                .tags(tags.and("sensor", sensor))
                .distributionStatisticBufferLength(1)
                .register(registry);
    }

    private DistributionSummary ess() {
        return DistributionSummary.builder(ESS)
                .description("The particles' effective sample size")
                .tags(tags)
                .register(registry);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        gauges.add(
                Gauge.builder(name, value).description(description).tags(tags).register(registry));
    }
}
