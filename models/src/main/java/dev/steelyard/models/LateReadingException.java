package dev.steelyard.models;

/** A time before the newest one seen. Nothing moves backwards, so the call was refused and changed nothing. */
public final class LateReadingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** For a time that is so many seconds too early. */
    public LateReadingException(double seconds) {
        super("the time is " + seconds + " s before the newest one");
    }
}
