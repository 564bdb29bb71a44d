package dev.steelyard.models.internal;

import dev.steelyard.models.DiscreteMotion;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Step;
import java.util.Arrays;

/**
 * A linear motion over one dt, in the flat form that kernels read. It is refilled only when dt changes. States past
 * the motion's own are constants.
 */
public final class Transition {
    /** F, flat. */
    public final double[] f;
    /** The UD factors of Q. */
    public final double[] noise;

    private final LinearMotion motion;
    private final int size;
    private final int moving;
    private final boolean sameForEveryDt;
    private double[][] b;
    private double[] offset;
    private boolean driven;
    private double dt = Double.NaN;

    /** For a state of this size, which starts with the motion's states. */
    public Transition(LinearMotion motion, int size) {
        this.motion = motion;
        this.size = size;
        moving = motion.states().size();
        sameForEveryDt =
                motion instanceof DiscreteMotion discrete && discrete.period().isEmpty();
        f = Matrices.flat(Matrices.scalar(size, 1));
        noise = new double[Ud.length(size)];
        b = new double[moving][0];
        offset = new double[moving];
    }

    /** A dt that stands for one step of the motion: its period, or a second. */
    public static double typicalStep(Motion motion) {
        return motion instanceof DiscreteMotion discrete ? discrete.period().orElse(1) : 1;
    }

    /** Makes this the transition over so many seconds. */
    public Transition over(double seconds) {
        double wanted = sameForEveryDt ? 1 : seconds;
        if (wanted != dt) {
            if (motion instanceof Kinematic kinematic) {
                kinematic.discretise(wanted, f, size, noise);
            } else {
                copyFromMotion(wanted);
            }
            dt = wanted;
        }
        return this;
    }

    boolean isOver(double seconds) {
        return (sameForEveryDt ? 1 : seconds) == dt;
    }

    /** Whether B u + offset can be other than zero. */
    public boolean isDriven() {
        return driven;
    }

    /** (B u + offset)[i]. */
    public double drive(int i, Step step) {
        if (i >= moving) {
            return 0;
        }
        double sum = offset[i];
        for (int k = 0; k < b[i].length; k++) {
            sum += b[i][k] * step.control(k);
        }
        return sum;
    }

    /** next = F state + B u + offset. */
    public void applyTo(double[] state, Step step, double[] next) {
        for (int i = 0; i < size; i++) {
            double sum = 0;
            for (int k = 0; k < size; k++) {
                sum += f[i * size + k] * state[k];
            }
            next[i] = sum + drive(i, step);
        }
    }

    private void copyFromMotion(double seconds) {
        String when = " over " + seconds + " s";
        double[][] newF = Checks.matrix("F" + when, motion.transition(seconds), moving, moving);
        double[][] newB = Checks.matrix("B" + when, motion.controlMatrix(seconds), moving, motion.controls());
        double[] newOffset = Checks.vector("the offset" + when, motion.offset(seconds), moving);
        double[] newNoise = Ud.factor(ProcessNoise.checked(motion, seconds));
        Matrices.flatten(newF, f, size);
        System.arraycopy(newNoise, 0, noise, 0, newNoise.length);
        b = newB;
        offset = newOffset;
        driven = motion.controls() > 0 || Arrays.stream(offset).anyMatch(value -> value != 0);
    }
}
