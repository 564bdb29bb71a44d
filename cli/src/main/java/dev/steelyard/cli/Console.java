package dev.steelyard.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * The standard streams.
 *
 * @param showsProgress whether standard error is a terminal; only the launcher can tell
 * @param printsToTerminal whether standard output is one
 */
record Console(InputStream in, OutputStream out, PrintStream err, boolean showsProgress, boolean printsToTerminal) {
    // System.out would hide a full disk or a closed pipe.
    static Console system() {
        String terminals = System.getProperty("steelyard.terminals", "");
        return new Console(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new PrintStream(System.err, true, StandardCharsets.UTF_8),
                terminals.contains("2"),
                terminals.contains("1"));
    }

    /** Tells the person something. It first clears the line, where a progress bar may stand. */
    void say(String line) {
        err.println(showsProgress ? "\r\u001b[K" + line : line);
    }
}
