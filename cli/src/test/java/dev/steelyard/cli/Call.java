package dev.steelyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** What came of one call of the command. */
record Call(int code, String out, String err) {
    static Call of(byte[] input, String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var console =
                new Console(new ByteArrayInputStream(input), out, new PrintStream(err, true, UTF_8), false, false);
        return new Call(Steelyard.run(console, arguments), out.toString(UTF_8), err.toString(UTF_8));
    }
}
