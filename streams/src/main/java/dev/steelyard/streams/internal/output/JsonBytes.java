package dev.steelyard.streams.internal.output;

import dev.steelyard.streams.internal.rows.Digits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * JSON written straight into a reused array, for records of a known shape: a generator's checks would cost a stream a
 * sixth of its time. Each value is followed by a comma, which closing takes back. For one thread.
 */
final class JsonBytes {
    private final Map<String, byte[]> names = new HashMap<>();
    private byte[] bytes = new byte[1024];
    private int length;
    private int[] starts = new int[0];

    /** All that was written, which is then forgotten. */
    byte[] take() {
        byte[] whole = Arrays.copyOf(bytes, length - 1);
        length = 0;
        return whole;
    }

    /** Names are remembered, so they must be few. */
    JsonBytes name(String name) {
        byte[] quoted = names.get(name);
        if (quoted == null) {
            quoted = Json.bytes(json -> json.writeString(name));
            names.put(name, quoted);
        }
        return append(quoted).append(':');
    }

    JsonBytes open(char bracket) {
        return append(bracket);
    }

    JsonBytes close(char bracket) {
        length -= bytes[length - 1] == ',' ? 1 : 0;
        return append(bracket).append(',');
    }

    JsonBytes number(double value) {
        if (!Double.isFinite(value)) {
            return literal("null");
        }
        room(Digits.LONGEST);
        length = Digits.write(value, bytes, length);
        return append(',');
    }

    JsonBytes numbers(double[] values) {
        open('[');
        for (double value : values) {
            number(value);
        }
        return close(']');
    }

    /** A symmetric matrix, whose lower triangle is a copy of the digits above. */
    JsonBytes symmetric(double[][] matrix) {
        int size = matrix.length;
        starts = starts.length == size * (size + 1) ? starts : new int[size * (size + 1)];
        open('[');
        for (int i = 0; i < size; i++) {
            open('[');
            for (int j = 0; j < size; j++) {
                starts[i * (size + 1) + j] = length;
                if (j < i && matrix[i][j] == matrix[j][i]) {
                    repeat(starts[j * (size + 1) + i], starts[j * (size + 1) + i + 1] - 1);
                } else {
                    number(matrix[i][j]);
                }
            }
            starts[i * (size + 1) + size] = length;
            close(']');
        }
        return close(']');
    }

    JsonBytes text(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                return any(text);
            }
        }
        return append('"').ascii(text).append('"').append(',');
    }

    /** ASCII that is a JSON value as it stands. */
    JsonBytes literal(String text) {
        return ascii(text).append(',');
    }

    /** Whatever {@link Json#write} takes. */
    JsonBytes any(Object value) {
        return value instanceof Double number
                ? number(number)
                : append(Json.bytes(json -> Json.write(json, value))).append(',');
    }

    private void repeat(int start, int end) {
        room(end - start);
        System.arraycopy(bytes, start, bytes, length, end - start);
        length += end - start;
        append(',');
    }

    private JsonBytes ascii(String text) {
        room(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[length++] = (byte) text.charAt(i);
        }
        return this;
    }

    private JsonBytes append(byte[] more) {
        room(more.length);
        System.arraycopy(more, 0, bytes, length, more.length);
        length += more.length;
        return this;
    }

    private JsonBytes append(char ascii) {
        room(1);
        bytes[length++] = (byte) ascii;
        return this;
    }

    private void room(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (length + more));
        }
    }
}
