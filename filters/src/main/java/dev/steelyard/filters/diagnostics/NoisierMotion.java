package dev.steelyard.filters.diagnostics;

import dev.steelyard.models.GaussianMotion;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Step;
import dev.steelyard.models.internal.Matrices;
import java.util.List;
import java.util.Set;

/** Another motion, with its Q times a factor. */
class NoisierMotion implements GaussianMotion {
    private final GaussianMotion motion;
    private final double factor;

    private NoisierMotion(GaussianMotion motion, double factor) {
        this.motion = motion;
        this.factor = factor;
    }

    /** It is linear if the other is. */
    static GaussianMotion of(GaussianMotion motion, double factor) {
        return motion instanceof LinearMotion linear ? new Linear(linear, factor) : new NoisierMotion(motion, factor);
    }

    @Override
    public double[][] processNoise(double dt) {
        return Matrices.scaled(factor, motion.processNoise(dt));
    }

    @Override
    public List<String> states() {
        return motion.states();
    }

    @Override
    public Set<String> angles() {
        return motion.angles();
    }

    @Override
    public int controls() {
        return motion.controls();
    }

    @Override
    public boolean isContinuous() {
        return motion.isContinuous();
    }

    @Override
    public void mean(double[] state, Step step, double[] next) {
        motion.mean(state, step, next);
    }

    @Override
    public void jacobian(double[] state, Step step, double[][] into) {
        motion.jacobian(state, step, into);
    }

    private static final class Linear extends NoisierMotion implements LinearMotion {
        private final LinearMotion linear;

        Linear(LinearMotion linear, double factor) {
            super(linear, factor);
            this.linear = linear;
        }

        @Override
        public double[][] transition(double dt) {
            return linear.transition(dt);
        }

        @Override
        public double[][] controlMatrix(double dt) {
            return linear.controlMatrix(dt);
        }

        @Override
        public double[] offset(double dt) {
            return linear.offset(dt);
        }
    }
}
