package dev.steelyard.models.internal;

import dev.steelyard.models.GaussianMotion;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Model;
import dev.steelyard.models.Motion;
import dev.steelyard.models.Step;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A model's motion over columns of particles, with its scratch space: one for each thread. */
public abstract class Mover {
    private double[] draws = new double[0];

    private Mover() {}

    /** The fastest mover that the motion's rung allows. */
    public static Mover of(Model model) {
        if (model.motion() instanceof LinearMotion linear) {
            return new Linear(new Transition(linear, model.states().size()));
        }
        return new OneByOne(model.motion());
    }

    /** Writes a draw of each particle's next state into other columns, of the same length. */
    public abstract void move(double[][] from, double[][] to, Step step, RandomStream random);

    final void addNoise(double[] ud, RandomStream random, double[][] columns) {
        if (draws.length != columns[0].length) {
            draws = new double[columns[0].length];
        }
        Columns.addNoise(ud, random, draws, columns);
    }

    private static final class Linear extends Mover {
        private final Transition transition;

        Linear(Transition transition) {
            this.transition = transition;
        }

        @Override
        public void move(double[][] from, double[][] to, Step step, RandomStream random) {
            transition.over(step.dt());
            for (int i = 0; i < to.length; i++) {
                Columns.setScaled(transition.f[i * from.length], from[0], transition.drive(i, step), to[i]);
                for (int k = 1; k < from.length; k++) {
                    Columns.addScaled(transition.f[i * from.length + k], from[k], to[i]);
                }
            }
            addNoise(transition.noise, random, to);
        }
    }

    /** Adapts a user's function of one particle. */
    private static final class OneByOne extends Mover {
        private final Motion motion;
        private final double[] state;
        private final double[] next;
        private final @Nullable ProcessNoise noise;

        OneByOne(Motion motion) {
            this.motion = motion;
            state = new double[motion.states().size()];
            next = new double[state.length];
            noise = motion instanceof GaussianMotion gaussian ? new ProcessNoise(gaussian, state.length) : null;
        }

        @Override
        public void move(double[][] from, double[][] to, Step step, RandomStream random) {
            if (noise != null) {
                double[] factors = noise.over(step.dt());
                moveByFunction((GaussianMotion) motion, from, to, step);
                addNoise(factors, random, to);
            } else {
                for (int p = 0; p < to[0].length; p++) {
                    Columns.read(from, p, state);
                    motion.sample(state, step, random);
                    Columns.write(state, to, p);
                }
            }
            for (int s = state.length; s < to.length; s++) {
                System.arraycopy(from[s], 0, to[s], 0, to[s].length);
            }
        }

        private void moveByFunction(GaussianMotion gaussian, double[][] from, double[][] to, Step step) {
            for (int p = 0; p < to[0].length; p++) {
                Columns.read(from, p, state);
                // An entry that the function leaves out shows as NaN, not as another particle's value.
                Arrays.fill(next, Double.NaN);
                gaussian.mean(state, step, next);
                Columns.write(next, to, p);
            }
        }
    }
}
