package dev.steelyard.models.internal;

import dev.steelyard.models.ContinuousMotion;
import dev.steelyard.models.DiscreteMotion;
import dev.steelyard.models.GaussianMotion;

/**
 * The UD factors of a Gaussian motion's Q over one dt: scratch space that is refilled only when dt changes, and for a
 * coordinated turn without allocating.
 */
public final class ProcessNoise {
    private final GaussianMotion motion;
    private final double[] factors;
    private double dt = Double.NaN;

    /** For a state of this size, which starts with the motion's states. The others gain no noise. */
    public ProcessNoise(GaussianMotion motion, int size) {
        this.motion = motion;
        factors = new double[Ud.length(size)];
    }

    /** Q(dt). A user's Q is validated; our own rounding is not held against us. */
    public static double[][] checked(GaussianMotion motion, double seconds) {
        String what = "Q over " + seconds + " s";
        int n = motion.states().size();
        double[][] q = motion.processNoise(seconds);
        boolean ours =
                motion instanceof Catalogued || motion instanceof DiscreteMotion || motion instanceof ContinuousMotion;
        return ours ? Checks.matrix(what, q, n, n) : Checks.covariance(what, q, n);
    }

    /** The factors over so many seconds. The array is always the same one, and must not be changed. */
    public double[] over(double seconds) {
        if (seconds != dt) {
            if (motion instanceof CoordinatedTurn turn) {
                turn.factorNoise(seconds, factors);
            } else {
                double[] fresh = Ud.factor(checked(motion, seconds));
                System.arraycopy(fresh, 0, factors, 0, fresh.length);
            }
            dt = seconds;
        }
        return factors;
    }
}
