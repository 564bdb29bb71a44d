package dev.steelyard.streams.internal.job;

import dev.steelyard.filters.Filters;
import dev.steelyard.filters.Method;
import dev.steelyard.filters.NiwMethod;
import dev.steelyard.filters.NoiseLearningMethod;
import dev.steelyard.filters.ParticleMethod;
import dev.steelyard.filters.Resampling;
import dev.steelyard.filters.RobustMethod;
import dev.steelyard.models.Model;
import dev.steelyard.models.Sensor;
import dev.steelyard.streams.JobException;
import dev.steelyard.streams.internal.rows.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a job's filter. The settings of all types are checked, whichever is chosen, so that any can be. */
public final class MethodReader {
    /** The types of filter. */
    public static final List<String> TYPES = List.of("kalman", "niw", "noise-learning", "particle");

    private static final int DEFAULT_PARTICLES = 1000;

    private MethodReader() {}

    static String type(Setting filter, @Nullable String override) {
        filter.allow("type particles seed threads resampling resampleBelow weight forgetting gate sensors");
        String own = filter.get("type").change("kalman", (kalman, type) -> type.choice(TYPES));
        if (override != null && !TYPES.contains(override)) {
            throw new JobException("--filter " + override + " is not known" + Spelling.hint(override, TYPES));
        }
        return override == null ? own : override;
    }

    static Method read(Setting filter, String type, Model model) {
        List<Method> methods = List.of(
                robust(Filters.kalman(), filter, model),
                robust(niw(filter), filter, model),
                robust(noiseLearning(filter), filter, model),
                robust(particle(filter), filter, model));
        return methods.get(TYPES.indexOf(type));
    }

    private static NiwMethod niw(Setting filter) {
        NiwMethod method = filter.get("weight").change(Filters.niw(), (it, weight) -> it.weight(weight.number()));
        return filter.get("forgetting").change(method, (it, kept) -> it.forgetting(kept.number()));
    }

    private static NoiseLearningMethod noiseLearning(Setting filter) {
        NoiseLearningMethod method =
                filter.get("weight").change(Filters.noiseLearning(), (it, weight) -> it.weight(weight.number()));
        return filter.get("forgetting").change(method, (it, kept) -> it.forgetting(kept.number()));
    }

    private static ParticleMethod particle(Setting filter) {
        ParticleMethod method =
                Filters.particle(filter.get("particles").change(DEFAULT_PARTICLES, (usual, count) -> count.count()));
        method = filter.get("seed").change(method, (it, seed) -> it.seed(seed.whole()));
        method = filter.get("threads").change(method, (it, threads) -> it.threads(threads.count()));
        method = filter.get("resampling")
                .change(method, (it, scheme) -> it.resampling(scheme.constant(List.of(Resampling.values()))));
        return filter.get("resampleBelow").change(method, (it, share) -> it.resampleBelow(share.number()));
    }

    private static <M extends RobustMethod<M>> M robust(M plain, Setting filter, Model model) {
        M method = filter.get("gate").change(plain, (it, gate) -> it.gate(gate.number()));
        Setting sensors = filter.get("sensors")
                .allow(model.sensors().stream().map(Sensor::name).toList());
        for (Sensor sensor : model.sensors()) {
            Setting own = sensors.get(sensor.name()).allow("gate");
            method = own.get("gate").change(method, (it, gate) -> it.gate(sensor, gate.number()));
        }
        return method;
    }
}
