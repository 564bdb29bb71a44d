package dev.steelyard.models.numerics;

/** Arctangents of whole columns, in loops that the JIT vectorises. They are within 2e-15 of Math's. */
public final class Arctangents {
    private static final double SMALL_TANGENT = Math.tan(Math.PI / 8);
    // Just over an eighth of pi from the branch cut at pi.
    private static final double NEAR_BRANCH_CUT = 2.7;
    // Its square is finite, and its arctangent rounds to a right angle.
    private static final double STEEPEST = 1e100;

    private Arctangents() {}

    /** The arctangent of one number within [-1, 1]. It is several times as fast as Math's. */
    public static double atanOfUnit(double t) {
        return 2 * smallAtan(t / (1 + Math.sqrt(1 + t * t)));
    }

    /** Replaces each entry by its arctangent. */
    public static void atan(double[] column) {
        for (int p = 0; p < column.length; p++) {
            column[p] = Math.max(-STEEPEST, Math.min(STEEPEST, column[p]));
        }
        halveAngles(column);
        halveAngles(column);
        for (int p = 0; p < column.length; p++) {
            column[p] = 4 * smallAtan(column[p]);
        }
    }

    /**
     * result = atan2(y - y0, x - x0), in [-pi, pi]. A point on the cut may get either end, and one that is nearer than
     * 1e-300 loses digits. It is quickest when all the points lie in nearly one direction, as particles mostly do.
     */
    public static void atan2(double[] y, double y0, double[] x, double x0, double[] result) {
        double first = result.length == 0 ? 0 : Math.atan2(y[0] - y0, x[0] - x0);
        tangentsAbout(first, y, y0, x, x0, result);
        if (!Columns.allWithin(SMALL_TANGENT, result)) {
            inAnyDirection(y, y0, x, x0, result);
            return;
        }
        for (int p = 0; p < result.length; p++) {
            result[p] = first + smallAtan(result[p]);
        }
        if (Math.abs(first) > NEAR_BRANCH_CUT) {
            Angles.wrap(result);
        }
    }

    /** The tangent of each point's angle from a direction; infinite or NaN from a right angle on. */
    private static void tangentsAbout(double direction, double[] y, double y0, double[] x, double x0, double[] result) {
        // Scaled, so that the sums cannot overflow.
        double cos = Math.cos(direction) / 4;
        double sin = Math.sin(direction) / 4;
        for (int p = 0; p < result.length; p++) {
            double along = cos * (x[p] - x0) + sin * (y[p] - y0);
            result[p] = along + Math.abs(along);
        }
        // In one loop with the first, it would be too long to be vectorised.
        for (int p = 0; p < result.length; p++) {
            result[p] = (2 * cos * (y[p] - y0) - 2 * sin * (x[p] - x0)) / result[p];
        }
    }

    private static void inAnyDirection(double[] y, double y0, double[] x, double x0, double[] result) {
        for (int p = 0; p < result.length; p++) {
            result[p] = (y[p] - y0) / (x[p] - x0);
        }
        atan(result);
        for (int p = 0; p < result.length; p++) {
            if (x[p] == x0 || Double.isNaN(result[p])) {
                result[p] = Math.atan2(y[p] - y0, x[p] - x0);
            } else if (x[p] < x0) {
                result[p] += Math.copySign(Math.PI, y[p] - y0);
            }
        }
    }

    // tan(a / 2) = tan a / (1 + sec a).
    private static void halveAngles(double[] tangents) {
        for (int p = 0; p < tangents.length; p++) {
            tangents[p] /= 1 + Math.sqrt(1 + tangents[p] * tangents[p]);
        }
    }

    // For |t| <= tan(pi / 8): eleven levels of the fraction t / (1 + t^2 / (3 + 4 t^2 / (5 + ...))), multiplied out.
    private static double smallAtan(double t) {
        double s = t * t;
        double above = 305540235 + s * (698377680 + s * (552473922 + s * (175855680 + s * (19225635 + s * 327680))));
        double below = 305540235 + s * (800224425 + s * (758107350 + s * (312161850 + s * (52026975 + s * 2401245))));
        return t * (above / below);
    }
}
