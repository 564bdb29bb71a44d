package dev.steelyard.filters;

import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Robustness;
import dev.steelyard.filters.internal.Setup;
import dev.steelyard.filters.internal.particle.ParticleEngine;
import dev.steelyard.filters.internal.particle.Swarm;
import dev.steelyard.models.internal.Checks;

/** The bootstrap particle filter: it runs any model. The same seed gives the same bits on any number of threads. */
public final class ParticleMethod extends GibbsMethod<ParticleMethod> {
    private final Swarm swarm;

    ParticleMethod(Robustness robustness, Swarm swarm) {
        super(robustness);
        this.swarm = swarm;
    }

    /** The seed; by default 0. A belief's random stream comes from this and the key it was started with. */
    public ParticleMethod seed(long seed) {
        return with(new Swarm(swarm.particles(), seed, swarm.threads(), swarm.resampling(), swarm.threshold()));
    }

    /** How many threads of the common pool share a step; by default 1. It pays from some ten thousand particles. */
    public ParticleMethod threads(int threads) {
        Checks.positive("threads", threads);
        return with(new Swarm(swarm.particles(), swarm.seed(), threads, swarm.resampling(), swarm.threshold()));
    }

    /** The scheme; by default systematic. */
    public ParticleMethod resampling(Resampling scheme) {
        return with(new Swarm(swarm.particles(), swarm.seed(), swarm.threads(), scheme, swarm.threshold()));
    }

    /** Resamples when the effective sample size is under this share of the particles: 0 never, by default 0.5. */
    public ParticleMethod resampleBelow(double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException("the resampling threshold must be from 0 to 1, not " + share);
        }
        return with(new Swarm(swarm.particles(), swarm.seed(), swarm.threads(), swarm.resampling(), share));
    }

    @Override
    ParticleMethod with(Robustness changed) {
        return new ParticleMethod(changed, swarm);
    }

    @Override
    Engine engine(Setup setup) {
        return new ParticleEngine(setup, swarm);
    }

    private ParticleMethod with(Swarm changed) {
        return new ParticleMethod(robustness, changed);
    }
}
