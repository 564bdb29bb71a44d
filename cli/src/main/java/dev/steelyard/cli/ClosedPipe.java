package dev.steelyard.cli;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import org.jspecify.annotations.Nullable;

/** Tells a pipe whose reader has gone from other failures. Java gives only the system's text, in the user's language. */
final class ClosedPipe {
    // The last two are Windows', where Java's own pipes are sockets, and cannot show them.
    private static final String IN_ENGLISH = "Broken pipe|The pipe is being closed|The pipe has been ended";

    private ClosedPipe() {}

    static boolean caused(IOException failure) {
        String text = failure.getMessage();
        return text != null && (text.matches(IN_ENGLISH) || text.equals(systemText()));
    }

    /** What this system says of a write to a closed pipe. */
    private static @Nullable String systemText() {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return null;
        } catch (IOException e) {
            return e.getMessage();
        }
    }
}
