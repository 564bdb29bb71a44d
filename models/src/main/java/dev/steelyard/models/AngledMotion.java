package dev.steelyard.models;

import dev.steelyard.models.internal.Angles;
import dev.steelyard.models.internal.Catalogued;
import dev.steelyard.models.internal.Differences;
import dev.steelyard.models.internal.ProcessNoise;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Another motion, with more of its states declared angles. */
class AngledMotion<M extends Motion> implements Catalogued {
    final M motion;
    private final Set<String> angles;

    AngledMotion(M motion, String... names) {
        this.motion = motion;
        angles = Angles.adding(motion.states(), motion.angles(), names);
    }

    @Override
    public Set<String> angles() {
        return angles;
    }

    @Override
    public List<String> states() {
        return motion.states();
    }

    @Override
    public List<String> positions() {
        return motion.positions();
    }

    @Override
    public List<String> terms() {
        return Catalogued.termsOf(motion);
    }

    @Override
    public Optional<Prior> stationary() {
        return Catalogued.stationaryOf(motion);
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
    public void sample(double[] state, Step step, RandomGenerator random) {
        motion.sample(state, step, random);
    }

    static class Gaussian<M extends GaussianMotion> extends AngledMotion<M> implements GaussianMotion {
        private final boolean differenced;

        Gaussian(M motion, String... names) {
            super(motion, names);
            differenced = motion instanceof Gaussian<?> inner ? inner.differenced : inheritsJacobian(motion);
        }

        @Override
        public void mean(double[] state, Step step, double[] next) {
            motion.mean(state, step, next);
        }

        @Override
        public double[][] processNoise(double dt) {
            return ProcessNoise.checked(motion, dt);
        }

        // The other motion's differences would not wrap the new angles.
        @Override
        public void jacobian(double[] state, Step step, double[][] into) {
            if (differenced) {
                Differences.of(this, state, step, into);
            } else {
                motion.jacobian(state, step, into);
            }
        }

        private static boolean inheritsJacobian(GaussianMotion motion) {
            return Arrays.stream(motion.getClass().getMethods())
                    .anyMatch(method ->
                            method.getName().equals("jacobian") && method.getDeclaringClass() == GaussianMotion.class);
        }
    }

    static final class Linear extends Gaussian<LinearMotion> implements LinearMotion {
        Linear(LinearMotion motion, String... names) {
            super(motion, names);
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
