package dev.steelyard.filters;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.gibbs.Shadow;
import dev.steelyard.filters.internal.kalman.Gaussian;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The bytes of a belief. The format is described in docs/formats.md. */
final class SavedBelief {
    private static final int MAGIC = 0x53545942; // "STYB"
    private static final int VERSION = 1;

    private SavedBelief() {}

    static byte[] write(Belief belief) {
        Bytes bytes = new Bytes()
                .putInt(MAGIC)
                .putInt(VERSION)
                .putSized(belief.layout.savedDescription)
                .putLong(belief.stream)
                .putInt(belief.starting ? 1 : 0)
                .put(belief.seconds)
                .put(belief.nanos)
                .put(belief.logLikelihood)
                .put(belief.control);
        belief.estimate.write(bytes);
        Shadow.write(belief.shadow, bytes);
        return bytes.sealed();
    }

    static Belief read(byte[] saved, Layout layout, Engine engine) {
        ByteBuffer bytes = ByteBuffer.wrap(saved);
        if (saved.length < 2 * Integer.BYTES || bytes.getInt() != MAGIC) {
            throw new IllegalArgumentException("these bytes are not a saved belief");
        }
        if (!Bytes.isSealed(saved)) {
            throw new IllegalArgumentException("the saved belief is damaged: its checksum is wrong");
        }
        int version = bytes.getInt();
        if (version != VERSION) {
            throw new IllegalArgumentException(
                    "the belief was saved in format " + version + ", but this release reads only up to " + VERSION);
        }
        try {
            Belief belief = readParts(bytes.limit(saved.length - Integer.BYTES), layout, engine);
            if (bytes.hasRemaining()) {
                throw new IllegalArgumentException("the saved belief is damaged: it is longer than its layout");
            }
            return belief;
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("the saved belief is damaged: it is shorter than its layout", e);
        }
    }

    private static Belief readParts(ByteBuffer bytes, Layout layout, Engine engine) {
        layout.requireSame(new String(Bytes.getSized(bytes), StandardCharsets.UTF_8));
        int size = layout.model.states().size();
        Belief belief = new Belief(layout, new Gaussian(size), bytes.getLong());
        belief.starting = bytes.getInt() != 0;
        belief.seconds = bytes.getDouble();
        belief.nanos = bytes.getDouble();
        belief.logLikelihood = bytes.getDouble();
        Bytes.get(bytes, belief.control);
        belief.estimate = belief.starting ? Gaussian.read(bytes, size) : engine.read(bytes);
        belief.shadow = Shadow.read(bytes, size);
        return belief;
    }
}
