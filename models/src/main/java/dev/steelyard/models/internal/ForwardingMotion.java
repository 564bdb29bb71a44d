package dev.steelyard.models.internal;

import dev.steelyard.models.GaussianMotion;
import dev.steelyard.models.LinearMotion;
import dev.steelyard.models.Step;
import java.util.List;
import java.util.Set;

/** Another Gaussian motion, for a subclass to change one part of. It samples from its own mean and noise. */
public abstract class ForwardingMotion<M extends GaussianMotion> implements GaussianMotion {
    protected final M motion;

    protected ForwardingMotion(M motion) {
        this.motion = motion;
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
    public List<String> positions() {
        return motion.positions();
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

    @Override
    public double[][] processNoise(double dt) {
        return motion.processNoise(dt);
    }

    /** The same, for a motion that stays linear. */
    public abstract static class Linear extends ForwardingMotion<LinearMotion> implements LinearMotion {
        protected Linear(LinearMotion motion) {
            super(motion);
        }

        @Override
        public double[][] transition(double dt) {
            return motion.transition(dt);
        }

        @Override
        public double[][] controlMatrix(double dt) {
            return motion.controlMatrix(dt);
        }

        @Override
        public double[] offset(double dt) {
            return motion.offset(dt);
        }
    }
}
