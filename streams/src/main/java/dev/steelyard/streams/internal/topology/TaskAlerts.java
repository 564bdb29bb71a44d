package dev.steelyard.streams.internal.topology;

import dev.steelyard.jobs.input.RecordOrigin;
import dev.steelyard.jobs.output.AlertOutput;
import dev.steelyard.jobs.tracks.AlertRecord;
import dev.steelyard.jobs.tracks.AlertRules;
import dev.steelyard.jobs.tracks.InputClock;
import dev.steelyard.jobs.tracks.KeyAlerts;
import dev.steelyard.jobs.tracks.Track;
import dev.steelyard.jobs.tracks.WatchedKey;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.ObjDoubleConsumer;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Sends a task's alerts, and finds its silent keys: by the times of the other rows from the same partition, and by the
 * wall clock as far as the watermark, so that a backlog or an outage of the stream is no silence.
 */
final class TaskAlerts implements AutoCloseable {
    // A pass over the keys comes ten times in the shortest silence, within these milliseconds.
    private static final long SHORTEST_PERIOD = 100;
    private static final long LONGEST_PERIOD = 5000;
    // But it comes less often where there are so many keys that it would slow the filtering.
    private static final long KEYS_IN_A_MILLISECOND = 50;

    private final ProcessorSettings settings;
    private final ProcessorContext<byte[], Output> context;
    private final Acknowledgements acknowledgements;
    private final WriteBehind store;
    private final Map<Integer, InputClock> clocks = new HashMap<>();
    private @Nullable Sweep sweep;
    private Cancellable schedule = () -> {};
    private long keys;
    private long processedUntil;
    private long nextPass;

    TaskAlerts(
            ProcessorSettings settings,
            ProcessorContext<byte[], Output> context,
            Acknowledgements acknowledgements,
            WriteBehind store) {
        this.settings = settings;
        this.context = context;
        this.acknowledgements = acknowledgements;
        this.store = store;
    }

    /** From now on, gives the action each key that is due an alert, with the seconds for which it has been silent. */
    void watchSilence(AlertRules rules, LongSupplier watermark, ObjDoubleConsumer<String> action) {
        double shortest = rules.nextSilence(new KeyAlerts());
        if (Double.isInfinite(shortest)) {
            return;
        }
        Sweep pass = new Sweep(
                store,
                context,
                saved -> isDue(saved, rules),
                key -> action.accept(key, silenceOf(Objects.requireNonNull(store.get(key)))));
        sweep = pass;
        Duration period = Duration.ofMillis((long) Math.max(SHORTEST_PERIOD, Math.min(100 * shortest, LONGEST_PERIOD)));
        schedule = context.schedule(period, PunctuationType.WALL_CLOCK_TIME, now -> {
            processedUntil = Math.min(now, watermark.getAsLong());
            if (now >= nextPass) {
                keys = store.size();
                nextPass = now + keys / KEYS_IN_A_MILLISECOND;
                pass.start();
            }
        });
    }

    /** Notes that a key has had a row, if the job has alerts. */
    void heard(@Nullable WatchedKey watched, RecordOrigin record) {
        if (watched != null) {
            InputClock clock = clocks.computeIfAbsent(record.source(), unseen -> new InputClock());
            watched.alerts().heard(clock.add(watched.time().inSeconds(), keys), context.currentSystemTimeMs());
        }
    }

    /** Call it before storing the track that has changed with them. */
    void send(List<AlertRecord> alerts) {
        for (AlertRecord alert : alerts) {
            settings.metrics().count(alert);
            byte[] key = alert.key().getBytes(StandardCharsets.UTF_8);
            Output output = new Output(Output.Kind.ALERT, AlertOutput.json(alert), null);
            acknowledgements.forward(context, new Record<>(key, output, context.currentSystemTimeMs()));
        }
    }

    @Override
    public void close() {
        schedule.cancel();
        if (sweep != null) {
            sweep.close();
        }
    }

    private boolean isDue(byte[] saved, AlertRules rules) {
        KeyAlerts alerts = KeyAlerts.in(saved);
        return silenceOf(alerts, saved) > rules.nextSilence(alerts);
    }

    private double silenceOf(byte[] saved) {
        return silenceOf(KeyAlerts.in(saved), saved);
    }

    // A key is watched from its first row under a job with alerts.
    private double silenceOf(KeyAlerts alerts, byte[] saved) {
        if (alerts.heardMillis() == 0) {
            return 0;
        }
        InputClock clock = clocks.get(Track.stampsOf(saved).get(0).source());
        double byWallClock = (processedUntil - alerts.heardMillis()) / 1000.0;
        return clock == null ? byWallClock : Math.max(byWallClock, clock.seconds() - alerts.heardAt());
    }
}
