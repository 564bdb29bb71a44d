package dev.steelyard.streams.internal.kafka;

/** The most bytes, of a record's key, value and headers together, that each topic takes. */
public record Limits(int track, int estimate, int rejection, int repartitioned) {
    /** What Kafka adds to a record and its batch, at most. */
    static final int OVERHEAD = 200;

    static final int USUAL_BYTES = 1 << 20;

    /** Those of topics and a producer with Kafka's defaults. */
    public static final Limits USUAL =
            new Limits(USUAL_BYTES - OVERHEAD, USUAL_BYTES - OVERHEAD, USUAL_BYTES - OVERHEAD, USUAL_BYTES - OVERHEAD);

    int least() {
        return Math.min(Math.min(track, estimate), Math.min(rejection, repartitioned));
    }
}
