package dev.steelyard.bench.accuracy;

import dev.steelyard.filters.Belief;
import dev.steelyard.filters.Filter;
import dev.steelyard.filters.Method;
import dev.steelyard.models.Model;
import dev.steelyard.models.Reading;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A world, and how wrong the filter's R and Q are.
 *
 * @param r the factor on the R that the filter is told
 * @param q the same for Q
 */
record Trial(World world, double r, double q) {
    private static final int SETTLED = 200;
    private static final double INSIDE_95 = 5.991465;

    /**
     * Position RMSE over the oracle's, pooled over the runs.
     *
     * @param settled the same from step 201 on
     * @param coverage the share of true positions inside the 95% ellipse
     */
    record Score(double ratio, double settled, double coverage) {}

    Score score(Method method, int runs, long seed) {
        Model model = Voyage.model(r, q);
        Filter filter = method.bind(model);
        Reading reading = Reading.of(model.sensors().get(0));
        RandomGenerator random = new SplittableRandom(seed);
        double[] ours = new double[2];
        double[] oracle = new double[2];
        int inside = 0;
        for (int run = 0; run < runs; run++) {
            Voyage voyage = new Voyage(world, random);
            Belief belief = filter.start("run " + run);
            for (int step = 0; step < World.STEPS; step++) {
                filter.observe(belief, reading.at(step).values(voyage.readings[step]));
                double dx = belief.mean(0) - voyage.truths[step][0];
                double dy = belief.mean(1) - voyage.truths[step][1];
                ours[step < SETTLED ? 0 : 1] += dx * dx + dy * dy;
                oracle[step < SETTLED ? 0 : 1] += voyage.oracleSquares[step];
                inside += isInside(belief, dx, dy) ? 1 : 0;
            }
        }
        return new Score(
                Math.sqrt((ours[0] + ours[1]) / (oracle[0] + oracle[1])),
                Math.sqrt(ours[1] / oracle[1]),
                (double) inside / (runs * World.STEPS));
    }

    @Override
    public String toString() {
        return world.name().toLowerCase(Locale.ROOT).replace('_', ' ') + factor("R", r) + factor("Q", q);
    }

    private static String factor(String name, double factor) {
        return factor == 1
                ? ""
                : ", " + name + " x "
                        + BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString();
    }

    private static boolean isInside(Belief belief, double dx, double dy) {
        double xx = belief.covariance(0, 0);
        double xy = belief.covariance(0, 1);
        double yy = belief.covariance(1, 1);
        return dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx <= INSIDE_95 * (xx * yy - xy * xy);
    }
}
