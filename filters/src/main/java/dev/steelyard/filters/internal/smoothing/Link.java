package dev.steelyard.filters.internal.smoothing;

import dev.steelyard.filters.internal.kalman.Gaussian;
import dev.steelyard.models.internal.Initial;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.Ud;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One time of a square-root filter, and its tie to the time before. The state x is written in causes (a, z), where a is
 * N(0, I) and z, the diffuse start's, is flat. So are the previous time's causes, with a further b ~ N(0, I):
 *
 * <pre>
 * previous causes = c + B b + G a + E z
 *               x = m       + S a + A z
 * </pre>
 *
 * <p>Later readings see only x, so they say nothing more about b. Going back is therefore a multiplication, and no
 * covariance is inverted or subtracted.
 */
final class Link {
    /** How many causes the previous time has. */
    final int before;

    final int states;
    /** The triangle [B G; 0 S], and then the centre (c, m). */
    final double[] numbers;
    /** The columns of (E, A). */
    double[][] open = Directions.NONE;

    private Link(int before, int states) {
        this.before = before;
        this.states = states;
        numbers = new double[Ud.length(before + states) + before + states];
    }

    /** The prior. */
    static Link first(Initial prior) {
        int states = prior.mean.length;
        Link link = new Link(0, states);
        link.add(prior.mean, Ud.factor(prior.covariance));
        link.open = Arrays.copyOf(Matrices.scalar(states, 1), prior.diffuse);
        return link;
    }

    int height() {
        return before + states;
    }

    /** Where the centre starts among the numbers. */
    int centre() {
        return Ud.length(height());
    }

    /** S[i][j], for i <= j. */
    double root(int i, int j) {
        return numbers[Ud.at(before + i, before + j)];
    }

    /** The next time: x' = mean + F (x - m) + N(0, Q), for a flat F and the UD factors of Q. */
    Link next(double[] f, double[] mean, double[] noise) {
        Link next = new Link(states + open.length, states);
        double[] column = new double[next.height()];
        for (int j = 0; j < states; j++) {
            column[j] = 1;
            for (int i = 0; i < states; i++) {
                for (int k = 0; k <= j; k++) {
                    column[next.before + i] += f[i * states + k] * root(k, j);
                }
            }
            Triangle.fold(next.numbers, column, column.length);
        }
        next.add(mean, noise);
        if (open.length > 0) {
            next.open = IntStream.range(0, open.length)
                    .mapToObj(k -> moved(k, f, next.before))
                    .toArray(double[][]::new);
        }
        return next;
    }

    /** Cuts the tie: the state becomes this Gaussian, and later readings say nothing about earlier times. */
    void restart(Gaussian from) {
        double[] column = new double[before];
        for (int j = before; j < height(); j++) {
            System.arraycopy(numbers, Ud.at(0, j), column, 0, before);
            Triangle.fold(numbers, column, before);
        }
        Arrays.fill(numbers, Ud.length(before), centre(), 0);
        add(from.mean, from.ud);
    }

    /** Writes the state's mean and, if asked, its factors. */
    void write(Gaussian into, boolean withFactors) {
        System.arraycopy(numbers, centre() + before, into.mean, 0, states);
        if (withFactors) {
            double[][] root = new double[states][states];
            for (int j = 0; j < states; j++) {
                for (int i = 0; i <= j; i++) {
                    root[i][j] = root(i, j);
                }
            }
            Ud.triangularise(root, Matrices.filled(states, 1), states, Matrices.filled(states, Ud.TINY), into.ud);
        }
    }

    /** Moves the centre. */
    void shift(double[] by) {
        for (int i = 0; i < by.length; i++) {
            numbers[centre() + i] += by[i];
        }
    }

    /** Takes the scalar reading h x + N(0, sd^2) into the factors, and writes the centre's gain into a zero vector. */
    void weigh(double[] h, double sd, double[] gain) {
        double spread = sd;
        for (int j = 0; j < states; j++) {
            double seen = loading(h, j);
            if (seen != 0) {
                double longer = Triangle.length(spread, seen);
                Triangle.rotate(spread / longer, -seen / longer, numbers, before + j, gain);
                spread = longer;
            }
        }
        for (int i = 0; spread > 0 && i < gain.length; i++) {
            gain[i] /= spread;
        }
    }

    /** The same if h sees a diffuse direction, on which the reading is then spent. Returns whether it did. */
    boolean spend(double[] h, double sd, double[] gain) {
        int pivot = -1;
        double best = 0;
        for (int k = 0; k < open.length; k++) {
            double seen = Directions.dot(h, 0, open[k], before, states);
            if (Math.abs(seen) > Math.abs(best)) {
                pivot = k;
                best = seen;
            }
        }
        if (pivot < 0) {
            return false;
        }
        double[] spent = open[pivot];
        for (int i = 0; i < gain.length; i++) {
            gain[i] = spent[i] / best;
        }
        applyGain(h, sd, gain);
        open = Arrays.stream(open)
                .filter(direction -> direction != spent)
                .map(direction -> unseen(direction, h, gain))
                .toArray(double[][]::new);
        return true;
    }

    // Each column loses K h of itself, and the reading's noise comes in as the column K sd.
    private void applyGain(double[] h, double sd, double[] gain) {
        double[][] columns = new double[states + 1][height()];
        for (int j = 0; j <= states; j++) {
            double seen = j < states ? loading(h, j) : sd;
            for (int i = 0; i < gain.length; i++) {
                columns[j][i] = (j < states && i <= before + j ? numbers[Ud.at(i, before + j)] : 0) - seen * gain[i];
            }
        }
        Arrays.fill(numbers, Ud.length(before), centre(), 0);
        for (double[] column : columns) {
            Triangle.fold(numbers, column, column.length);
        }
    }

    private double[] unseen(double[] direction, double[] h, double[] gain) {
        double seen = Directions.dot(h, 0, direction, before, states);
        double[] rest = new double[direction.length];
        Arrays.setAll(rest, i -> Directions.flushed(direction[i] - seen * gain[i], Math.abs(direction[i])));
        return Directions.rescaled(rest, before);
    }

    // A direction that F sends to zero is kept: it leaves earlier states undetermined.
    private double[] moved(int k, double[] f, int causes) {
        double[] direction = new double[causes + states];
        direction[states + k] = 1;
        for (int i = 0; i < states; i++) {
            direction[causes + i] = Directions.dot(f, i * states, open[k], before, states);
        }
        return Directions.rescaled(direction, causes);
    }

    /** Sets the state's mean, and adds independent noise with these UD factors. */
    private void add(double[] mean, double[] ud) {
        System.arraycopy(mean, 0, numbers, centre() + before, states);
        double[] column = new double[height()];
        for (int j = 0; j < states; j++) {
            Triangle.column(ud, j, column, before);
            Triangle.fold(numbers, column, before + j + 1);
        }
    }

    /** (h S)[j]. */
    private double loading(double[] h, int j) {
        double sum = 0;
        for (int i = 0; i <= j; i++) {
            sum += h[i] * root(i, j);
        }
        return sum;
    }
}
