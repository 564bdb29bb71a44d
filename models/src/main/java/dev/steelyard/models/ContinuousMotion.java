package dev.steelyard.models;

import dev.steelyard.models.internal.Checks;
import java.util.List;

/**
 * dx = (A x + B u) dt + noise of density Q, discretised exactly for any dt. Made by {@link Motions#continuous}.
 */
public final class ContinuousMotion implements LinearMotion {
    private final List<String> states;
    private final Affine rates;

    ContinuousMotion(List<String> states, Affine rates) {
        this.states = Checks.names("states", states, rates.size());
        this.rates = rates;
    }

    /** Names the states, which are otherwise x0, x1 and so on. */
    public ContinuousMotion withStates(String... names) {
        return new ContinuousMotion(List.of(names), rates);
    }

    /** Adds control inputs, each held until a reading gives it again. B has a column for each. */
    public ContinuousMotion withControls(double[][] b) {
        return new ContinuousMotion(states, rates.withControls(b));
    }

    @Override
    public List<String> states() {
        return states;
    }

    @Override
    public int controls() {
        return rates.controls();
    }

    @Override
    public boolean isContinuous() {
        return true;
    }

    @Override
    public double[][] transition(double dt) {
        return rates.integrated(dt).f().get2DData();
    }

    @Override
    public double[][] processNoise(double dt) {
        return rates.integrated(dt).q().get2DData();
    }

    @Override
    public double[][] controlMatrix(double dt) {
        return controls() == 0
                ? LinearMotion.super.controlMatrix(dt)
                : rates.integrated(dt).b().get2DData();
    }
}
