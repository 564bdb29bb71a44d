package dev.steelyard.filters.internal.gibbs;

import dev.steelyard.filters.internal.Bytes;
import dev.steelyard.filters.internal.kalman.Gaussian;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a belief remembers of a run of surprising readings: two stories in which they are true. */
public final class Shadow {
    /** The track was struck, in the way that Q allows, just after the last ordinary reading: a manoeuvre. */
    final Story kick;
    /** The track is simply somewhere else. */
    final Story jump;

    /** The sensor whose reading was last surprising. */
    int sensor;

    /** One story. */
    static final class Story {
        final Gaussian estimate;
        /** How many surprising readings agree with it; 0 if there is no story. */
        int readings;
        /** The log odds for it, against those readings being junk, from its second reading on. */
        double evidence;

        Story(int states) {
            estimate = new Gaussian(states);
        }
    }

    /** With no surprises yet. */
    public Shadow(int states) {
        kick = new Story(states);
        jump = new Story(states);
    }

    /** Reads what {@link #write} wrote. */
    public static @Nullable Shadow read(ByteBuffer bytes, int states) {
        if (bytes.getInt() == 0) {
            return null;
        }
        Shadow shadow = new Shadow(states);
        shadow.sensor = bytes.getInt();
        for (Story story : List.of(shadow.kick, shadow.jump)) {
            story.readings = bytes.getInt();
            if (story.readings > 0) {
                story.evidence = bytes.getDouble();
                story.estimate.set(Gaussian.read(bytes, states), 1);
            }
        }
        return shadow;
    }

    /** A shadow with no story is written as none. */
    public static void write(@Nullable Shadow shadow, Bytes bytes) {
        bytes.putInt(shadow != null && shadow.isAlive() ? 1 : 0);
        if (shadow != null && shadow.isAlive()) {
            bytes.putInt(shadow.sensor);
            for (Story story : List.of(shadow.kick, shadow.jump)) {
                bytes.putInt(story.readings);
                if (story.readings > 0) {
                    story.estimate.write(bytes.put(story.evidence));
                }
            }
        }
    }

    public Shadow copy() {
        Bytes bytes = new Bytes();
        write(this, bytes);
        int states = kick.estimate.mean.length;
        Shadow copy = read(ByteBuffer.wrap(bytes.sealed()), states);
        return copy == null ? new Shadow(states) : copy;
    }

    boolean isAlive() {
        return kick.readings > 0 || jump.readings > 0;
    }

    /** Forgets both stories. */
    public void drop() {
        kick.readings = 0;
        jump.readings = 0;
    }
}
