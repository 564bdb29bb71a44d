package dev.steelyard.filters.conjugate;

import dev.steelyard.filters.internal.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The bytes of a pair. The format is described in docs/conjugate-pairs.md. */
final class SavedPair {
    private static final int MAGIC = 0x53545950; // "STYP"
    private static final int VERSION = 1;

    private SavedPair() {}

    static byte[] write(Pair pair) {
        Bytes bytes =
                new Bytes().putInt(MAGIC).putInt(VERSION).putSized(pair.layout().getBytes(StandardCharsets.UTF_8));
        pair.write(bytes);
        return bytes.sealed();
    }

    static Pair read(byte[] saved, Pair like) {
        ByteBuffer bytes = ByteBuffer.wrap(saved);
        if (saved.length < 2 * Integer.BYTES || bytes.getInt() != MAGIC) {
            throw new IllegalArgumentException("these bytes are not a saved pair");
        }
        if (!Bytes.isSealed(saved)) {
            throw new IllegalArgumentException("the saved pair is damaged: its checksum is wrong");
        }
        int version = bytes.getInt();
        if (version != VERSION) {
            throw new IllegalArgumentException(
                    "the pair was saved in format " + version + ", but this release reads only up to " + VERSION);
        }
        String layout = new String(Bytes.getSized(bytes), StandardCharsets.UTF_8);
        if (!layout.equals(like.layout())) {
            throw new IllegalArgumentException("the saved pair is " + layout + ", but this one is " + like.layout());
        }
        return like.read(bytes);
    }
}
