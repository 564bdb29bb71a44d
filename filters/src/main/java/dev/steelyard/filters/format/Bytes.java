package dev.steelyard.filters.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A growing buffer of big-endian numbers, and the matching reads. */
public final class Bytes {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] buffer = new byte[256];
    private int size;

    public Bytes putInt(int value) {
        int at = claim(Integer.BYTES);
        INTS.set(buffer, at, value);
        return this;
    }

    public Bytes putLong(long value) {
        int at = claim(Long.BYTES);
        LONGS.set(buffer, at, value);
        return this;
    }

    public Bytes put(double value) {
        return putLong(Double.doubleToRawLongBits(value));
    }

    /** The values alone: the reader knows how many there are. */
    public Bytes put(double[] values) {
        int at = claim(values.length * Double.BYTES);
        byte[] into = buffer;
        for (int i = 0; i < values.length; i++) {
            LONGS.set(into, at + i * Double.BYTES, Double.doubleToRawLongBits(values[i]));
        }
        return this;
    }

    /** The length, then the bytes. */
    public Bytes putSized(byte[] values) {
        int at = putInt(values.length).claim(values.length);
        System.arraycopy(values, 0, buffer, at, values.length);
        return this;
    }

    /** All that was put, then its CRC-32C. The buffer is then empty, for its next use. */
    public byte[] sealed() {
        byte[] all = Arrays.copyOf(buffer, size + Integer.BYTES);
        INTS.set(all, size, checksum(buffer, size));
        size = 0;
        return all;
    }

    /** Whether the bytes end with the checksum of the rest. */
    public static boolean isSealed(byte[] bytes) {
        int length = bytes.length - Integer.BYTES;
        return length >= 0 && ByteBuffer.wrap(bytes).getInt(length) == checksum(bytes, length);
    }

    public static void get(ByteBuffer from, double[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = from.getDouble();
        }
    }

    public static double[] getDoubles(ByteBuffer from, int length) {
        double[] values = new double[length];
        get(from, values);
        return values;
    }

    public static byte[] getSized(ByteBuffer from) {
        int length = from.getInt();
        if (length < 0 || length > from.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] values = new byte[length];
        from.get(values);
        return values;
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    /** Makes room, and returns where it starts. */
    private int claim(int length) {
        int at = size;
        size = at + length;
        if (size > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length + length);
        }
        return at;
    }
}
