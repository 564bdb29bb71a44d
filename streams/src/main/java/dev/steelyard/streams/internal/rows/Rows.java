package dev.steelyard.streams.internal.rows;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file, one at a time. A row that cannot be decoded is still given, and carries its fault. */
public interface Rows {
    /** The next row, or null at the end. */
    @Nullable
    Row next() throws IOException;

    /** Whether a file is JSON Lines: by its name or, failing that, by its first character. */
    static boolean isJson(String name, Lines lines) throws IOException {
        Lines.Line first = lines.nextFilled();
        if (first == null) {
            throw new IOException("the input is empty");
        }
        if (first.text().contains("\0")) {
            throw new IOException("the input is not UTF-8 text: save it as CSV or JSON Lines in UTF-8");
        }
        lines.putBack(List.of(first));
        if (first.text().matches("\\s*(\\[\\s*(\\{.*)?|\\{\\s*)")) {
            throw new IOException("the input is one JSON document, but must be JSON Lines: one object on each line");
        }
        return name.matches("(?i).*\\.(jsonl|ndjson)(\\.gz)?")
                || first.text().stripLeading().startsWith("{");
    }

    /** One object on each line that is not blank. */
    static Rows ofJson(Lines lines, Fields fields) {
        JsonDecoder decoder = new JsonDecoder(fields);
        return () -> {
            Lines.Line line = lines.nextFilled();
            return line == null ? null : decoder.decode(line.text().getBytes(StandardCharsets.UTF_8), line.number());
        };
    }
}
