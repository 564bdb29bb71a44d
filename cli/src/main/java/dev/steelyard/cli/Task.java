package dev.steelyard.cli;

import org.jspecify.annotations.Nullable;

/** A subcommand, once picocli has set its fields. */
interface Task {
    /** An {@link IllegalArgumentException} means a wrong call or job, and any other exception a failure. */
    void run(Console console) throws Exception;

    /** Refuses a flag's value unless it is positive. */
    static void requirePositive(String flag, @Nullable Number value) {
        if (value != null && !(value.doubleValue() > 0 && Double.isFinite(value.doubleValue()))) {
            throw new IllegalArgumentException(flag + " must be a positive number, not " + value);
        }
    }
}
