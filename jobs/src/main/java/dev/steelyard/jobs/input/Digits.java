package dev.steelyard.jobs.input;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;

/**
 * The shortest digits that read back as a double, as Jackson writes them. With Jackson's writer a run takes 1.1 to 1.3
 * times as long, so numbers from 0.001 to 10 million are done here, exactly and in whole numbers.
 */
public final class Digits {
    /** The room that a number needs, of which it may leave some unused. */
    public static final int LONGEST = 25;

    private static final int FRACTION_BITS = 52;
    private static final int EXPONENT_BIAS = 1075;
    private static final long[] FIVES =
            LongStream.iterate(1, power -> 5 * power).limit(21).toArray();
    private static final long[] TENS =
            LongStream.iterate(1, power -> 10 * power).limit(19).toArray();
    private static final double LOG10_OF_2 = Math.log10(2);

    private static final long TENS_8 = 100_000_000;
    private static final long TENS_16 = TENS_8 * TENS_8;
    private static final long ZEROS = 0x3030303030303030L;
    private static final VarHandle EIGHT_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Digits() {}

    /** Writes a finite number as ASCII, and returns where it ends. */
    public static int write(double value, byte[] into, int start) {
        long bits = Double.doubleToRawLongBits(value);
        long mantissa = bits & ((1L << FRACTION_BITS) - 1);
        double size = Math.abs(value);
        int at = start;
        // Below a power of two the doubles are closer together, which the library allows for.
        if (size != 0 && (size < 1e-3 || size >= 1e7 || mantissa == 0)) {
            byte[] text = NumberOutput.toString(value, true).getBytes(StandardCharsets.ISO_8859_1);
            System.arraycopy(text, 0, into, at, text.length);
            return at + text.length;
        }
        if (bits < 0) {
            into[at++] = '-';
        }
        if (size == 0) {
            return fraction(0, 1, into, whole(0, into, at));
        }
        // size = c / 2^halvings. At so many places, a step between doubles is from 1 to 10 units.
        int halvings = EXPONENT_BIAS - (int) (Double.doubleToRawLongBits(size) >>> FRACTION_BITS);
        int places = (int) (halvings * LOG10_OF_2) + 1;
        long units = shortest(mantissa | (1L << FRACTION_BITS), halvings, places);
        int whole = (int) size;
        return fraction(whole == 0 ? units : units - whole * TENS[places], places, into, whole(whole, into, at));
    }

    /** The roundest number of units that is nearer to c than to its neighbours. A tie goes to an even c. */
    private static long shortest(long c, int halvings, int places) {
        long lowest = quarters(4 * c - 2, halvings, places) + (c & 1);
        long highest = quarters(4 * c + 2, halvings, places) - (c & 1);
        long round = highest / 40 * 10;
        if (4 * round >= lowest) {
            return round;
        }
        long exact = quarters(4 * c, halvings, places);
        return (exact + 1 + ((exact >> 2) & 1)) >> 2;
    }

    /** n 10^places / 2^halvings, made odd if it is not whole, so that it compares with even numbers as it should. */
    private static long quarters(long n, int halvings, int places) {
        long low = n * FIVES[places];
        int shift = halvings - places;
        long whole = (Math.multiplyHigh(n, FIVES[places]) << -shift) | (low >>> shift);
        return low << -shift == 0 ? whole : whole | 1;
    }

    /** The digits before the point, and the point. */
    private static int whole(int number, byte[] into, int start) {
        long digits = eightDigits(number);
        int zeros = Long.numberOfTrailingZeros(digits | (1L << 56)) / 8;
        EIGHT_BYTES.set(into, start, (digits + ZEROS) >>> (8 * zeros));
        into[start + 8 - zeros] = '.';
        return start + 9 - zeros;
    }

    /** The digits of units / 10^places, which is below 1, with no zeros at the end. There are at most 17 units' digits. */
    private static int fraction(long units, int places, byte[] into, int start) {
        int early = Math.max(0, places - 16);
        if (early > 0) {
            EIGHT_BYTES.set(into, start, ZEROS + ((units / TENS_16) << (8 * early - 8)));
        }
        long sixteen = early > 0 ? units % TENS_16 : units * TENS[16 - places];
        long first = eightDigits(sixteen / TENS_8);
        long second = eightDigits(sixteen % TENS_8);
        EIGHT_BYTES.set(into, start + early, first + ZEROS);
        EIGHT_BYTES.set(into, start + early + 8, second + ZEROS);
        int zeros = (second == 0 ? 64 + Long.numberOfLeadingZeros(first) : Long.numberOfLeadingZeros(second)) / 8;
        return start + Math.max(1, early + 16 - zeros);
    }

    // Two lanes of four digits, then four of two, then eight of one. The products divide by 100 and by 10.
    private static long eightDigits(long number) {
        long fours = (number / 10_000) | ((number % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long twos = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | ((twos - 10 * tens) << 8);
    }
}
