package dev.steelyard.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What a {@link Comparison} found. Its {@code toString} is a table, followed by the verdict. Immutable, and not for you
 * to implement.
 */
public interface Standings {
    /** Each filter's, in the order in which they were given. */
    List<Score> scores();

    /** One filter's. */
    Score score(String name);

    /**
     * The posterior Cramer-Rao bound on the RMSE: on average no filter can do better. There is none on a file, in a
     * world with outliers, heavy tails, a jump or a manoeuvre, or for a model that is not smooth.
     */
    OptionalDouble bound();

    /**
     * The score of a Kalman filter that is told all: the true model, each reading's noise, which readings are outliers
     * and when the manoeuvre comes. There is one in a linear world that the filters' model does not describe.
     */
    Optional<Score> oracle();

    /** The conclusion, in plain sentences. */
    List<String> verdict();

    /** What a reader needs in order to take the figures rightly, such as how many rows of a file were rejected. */
    List<String> notes();

    /** Writes one HTML page that needs no network: the verdict, the table and its pictures. */
    void writeReport(OutputStream out) throws IOException;
}
