package dev.steelyard.demos;

import dev.steelyard.filters.conjugate.Pair;
import dev.steelyard.filters.conjugate.Pairs;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/** Which of three pages sells best? Each visitor sees a page with the probability that it is the best one. */
public final class ThompsonSampling {
    private static final double[] TRUE_RATES = {0.04, 0.06, 0.10};
    private static final int VISITORS = 5000;

    private ThompsonSampling() {}

    /** Prints how often each page was shown, and what is then known of its rate. */
    public static void main(String[] arguments) {
        Random random = new Random(1);
        Pair[] beliefs = new Pair[TRUE_RATES.length];
        Arrays.fill(beliefs, Pairs.betaBinomial(1, 1)); // every rate is as likely as any other
        int[] shown = new int[beliefs.length];
        for (int visitor = 0; visitor < VISITORS; visitor++) {
            int page = choose(beliefs, random);
            boolean bought = random.nextDouble() < TRUE_RATES[page];
            beliefs[page] = beliefs[page].observe(bought ? 1 : 0);
            shown[page]++;
        }
        for (int page = 0; page < beliefs.length; page++) {
            double[] range = beliefs[page].interval("probability", 0.95);
            System.out.printf(
                    Locale.ROOT,
                    "true rate %.2f: shown %d times, believed to be %.3f to %.3f%n",
                    TRUE_RATES[page],
                    shown[page],
                    range[0],
                    range[1]);
        }
    }

    /** Draws a rate from each belief, and takes the highest. */
    private static int choose(Pair[] beliefs, Random random) {
        double[] draws = Arrays.stream(beliefs)
                .mapToDouble(belief -> belief.sample(random)[0])
                .toArray();
        int best = 0;
        for (int page = 1; page < draws.length; page++) {
            best = draws[page] > draws[best] ? page : best;
        }
        return best;
    }
}
