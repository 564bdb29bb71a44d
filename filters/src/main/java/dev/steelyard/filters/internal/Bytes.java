package dev.steelyard.filters.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A growing buffer of big-endian numbers, and the matching reads. */
public final class Bytes {
    private static final int FEWEST_IN_BULK = 32;

    private ByteBuffer buffer = ByteBuffer.allocate(256);

    public Bytes putInt(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Bytes putLong(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Bytes put(double value) {
        room(Double.BYTES).putDouble(value);
        return this;
    }

    /** The values alone: the reader knows how many there are. */
    public Bytes put(double[] values) {
        int length = values.length * Double.BYTES;
        room(length);
        if (values.length < FEWEST_IN_BULK) {
            for (double value : values) {
                buffer.putDouble(value);
            }
        } else {
            buffer.asDoubleBuffer().put(values);
            buffer.position(buffer.position() + length);
        }
        return this;
    }

    /** The length, then the bytes. */
    public Bytes putSized(byte[] values) {
        putInt(values.length).room(values.length).put(values);
        return this;
    }

    /** All that was put, then its CRC-32C. The buffer is then empty, for its next use. */
    public byte[] sealed() {
        putInt(checksum(buffer.array(), buffer.position()));
        byte[] all = Arrays.copyOf(buffer.array(), buffer.position());
        buffer.clear();
        return all;
    }

    /** Whether the bytes end with the checksum of the rest. */
    public static boolean isSealed(byte[] bytes) {
        int length = bytes.length - Integer.BYTES;
        return length >= 0 && ByteBuffer.wrap(bytes).getInt(length) == checksum(bytes, length);
    }

    public static void get(ByteBuffer from, double[] values) {
        from.asDoubleBuffer().get(values);
        from.position(from.position() + values.length * Double.BYTES);
    }

    public static byte[] getSized(ByteBuffer from) {
        byte[] values = new byte[from.getInt()];
        from.get(values);
        return values;
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private ByteBuffer room(int length) {
        if (buffer.remaining() < length) {
            buffer = ByteBuffer.allocate(2 * buffer.capacity() + length).put(buffer.flip());
        }
        return buffer;
    }
}
