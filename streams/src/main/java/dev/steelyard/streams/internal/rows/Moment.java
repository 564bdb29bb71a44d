package dev.steelyard.streams.internal.rows;

import dev.steelyard.models.internal.Interval;
import java.time.Instant;

/** A time in two parts, so that differences lose none of the digits that it was written with. */
public record Moment(double seconds, double nanos) {
    public static Moment of(Instant instant) {
        return new Moment((double) instant.getEpochSecond(), instant.getNano());
    }

    /** The seconds since an earlier time. */
    public double since(Moment earlier) {
        return Interval.between(earlier.seconds, earlier.nanos, seconds, nanos);
    }
}
