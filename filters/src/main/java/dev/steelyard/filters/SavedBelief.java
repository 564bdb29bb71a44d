package dev.steelyard.filters;

import dev.steelyard.filters.format.Bytes;
import dev.steelyard.filters.format.SavedFormat;
import dev.steelyard.filters.internal.alignment.Hypotheses;
import dev.steelyard.filters.internal.diffuse.Diffuse;
import dev.steelyard.filters.internal.engine.Engine;
import dev.steelyard.filters.internal.kalman.Gaussian;
import dev.steelyard.filters.internal.noise.LearningRateBank;
import dev.steelyard.filters.internal.shadow.ShadowTrack;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of a belief. The format is described in docs/reference/formats.md. */
final class SavedBelief {
    private static final SavedFormat FORMAT = new SavedFormat("belief", 0x53545942, 2); // "STYB"

    private static final int ALIGNING = 2;

    private SavedBelief() {}

    static byte[] write(Belief belief) {
        Bytes bytes = FORMAT.begin()
                .putSized(belief.layout.savedDescription)
                .putLong(belief.stream)
                .putInt(belief.estimate instanceof Hypotheses ? ALIGNING : belief.starting ? 1 : 0)
                .put(belief.clock.firstSeconds)
                .put(belief.clock.firstNanos)
                .put(belief.clock.seconds)
                .put(belief.clock.nanos)
                .put(belief.logLikelihood)
                .put(belief.control);
        belief.estimate.write(bytes);
        ShadowTrack.write(belief.shadow, bytes);
        bytes.putInt(belief.undetermined == null ? 0 : belief.undetermined.size());
        if (belief.undetermined != null) {
            belief.undetermined.write(bytes);
        }
        return bytes.sealed();
    }

    static Belief read(byte[] saved, BeliefLayout layout, Engine engine) {
        return FORMAT.open(saved, (bytes, version) -> readParts(bytes, version, layout, engine));
    }

    private static Belief readParts(ByteBuffer bytes, int version, BeliefLayout layout, Engine engine) {
        byte[] description = Bytes.getSized(bytes);
        LearningRateBank adopting = Arrays.equals(description, layout.savedDescription)
                ? null
                : adopterOf(new String(description, StandardCharsets.UTF_8), layout, engine);
        int size = layout.model.states().size();
        Belief belief = new Belief(layout, new Gaussian(size), bytes.getLong());
        int phase = bytes.getInt();
        belief.starting = phase != 0;
        belief.clock.advance(bytes.getDouble(), bytes.getDouble());
        // Version 1 has no first time, so its periods are counted from its own.
        if (version > 1) {
            belief.clock.advance(bytes.getDouble(), bytes.getDouble());
        }
        belief.logLikelihood = bytes.getDouble();
        Bytes.get(bytes, belief.control);
        if (phase == ALIGNING) {
            belief.estimate = Hypotheses.read(bytes, layout.model);
        } else if (belief.starting) {
            belief.estimate = Gaussian.read(bytes, size);
        } else {
            belief.estimate = adopting == null
                    ? engine.read(bytes, version)
                    : adopting.startFrom(adopting.inner().read(bytes, version));
        }
        belief.shadow = ShadowTrack.read(bytes, size, layout.model.sensors().size(), version);
        int undetermined = version > 1 ? bytes.getInt() : 0;
        belief.undetermined = undetermined == 0 ? null : Diffuse.read(bytes, undetermined, size);
        return belief;
    }

    // What was saved under a fixed eta goes on under one that is chosen online. No other layout does.
    private static @Nullable LearningRateBank adopterOf(String description, BeliefLayout layout, Engine engine) {
        if (engine instanceof LearningRateBank bank
                && new BeliefLayout(layout.model, bank.inner()).description.equals(description)) {
            return bank;
        }
        layout.requireSame(description);
        return null;
    }
}
