package dev.steelyard.filters.internal.particle;

import dev.steelyard.filters.internal.Channel;
import dev.steelyard.filters.internal.Engine;
import dev.steelyard.filters.internal.Estimate;
import dev.steelyard.filters.internal.Outcome;
import dev.steelyard.filters.internal.Setup;
import dev.steelyard.filters.internal.kalman.Gaussian;
import dev.steelyard.models.Model;
import dev.steelyard.models.internal.Angles;
import dev.steelyard.models.internal.Columns;
import dev.steelyard.models.internal.Interval;
import dev.steelyard.models.internal.Matrices;
import dev.steelyard.models.internal.RandomStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bootstrap particle filter. Each tile is resampled, moved and scored in one visit, into spare arrays that are
 * swapped with the cloud's once all is well. Resampling waits for the next move, so estimates come before it.
 */
public final class ParticleEngine implements Engine {
    // Particles times (states + 1): it keeps a saved cloud under 1 GiB.
    private static final long LARGEST_CLOUD = 100_000_000;
    private static final int RESAMPLING_STREAM = -1;
    private static final double COLLAPSED = 2;
    private static final int FEWEST_TO_COLLAPSE = 20;

    private final Swarm swarm;
    private final List<String> names;
    private final int[] angles;
    private final Crew crew;
    private final Resampler resampler;
    private final RandomStream random = new RandomStream();
    private final @Nullable GaussianScorer[] scorers;
    private final Weights equal;
    private final Pass pass;
    private double[][][] spareStates;
    private Weights spareWeights;
    private Moments spareMoments;

    /** For any model. */
    public ParticleEngine(Setup setup, Swarm swarm) {
        Model model = setup.model();
        List<Channel> channels = setup.channels();
        this.swarm = swarm;
        names = model.states();
        angles = Angles.indices(names, model.angles());
        if (swarm.particles() * (names.size() + 1L) > LARGEST_CLOUD) {
            throw new IllegalArgumentException("with " + names.size() + " states there can be at most "
                    + LARGEST_CLOUD / (names.size() + 1) + " particles, not " + swarm.particles());
        }
        crew = new Crew(model, swarm.particles(), swarm.threads());
        resampler = new Resampler(swarm.resampling(), swarm.particles());
        spareStates = Tiles.states(swarm.particles(), names.size());
        spareWeights = new Weights(swarm.particles());
        spareMoments = new Moments(spareStates.length, names.size());
        equal = Weights.equal(swarm.particles());
        scorers = new GaussianScorer[channels.size()];
        for (Channel channel : channels) {
            if (channel.trust.hasHeavyPrior()) {
                throw new IllegalArgumentException(
                        "the particle filter takes no heavy-tailed prior: give its motion heavy tails instead");
            }
            if (channel.isGaussian()) {
                scorers[channel.index] = new GaussianScorer(model, channel, swarm.particles());
            }
        }
        pass = new Pass();
    }

    @Override
    public String layout() {
        return swarm.particles() + " particles";
    }

    @Override
    public Estimate start(Gaussian from, long stream) {
        Cloud cloud = new Cloud(swarm.particles(), names.size(), RandomStream.mix(stream, swarm.seed()));
        draw(cloud, from);
        settle(cloud, false);
        return cloud;
    }

    @Override
    public void reset(Estimate estimate, Gaussian to) {
        Cloud cloud = (Cloud) estimate;
        cloud.steps++;
        draw(cloud, to);
        cloud.weights.copyFrom(equal);
        settle(cloud, false);
    }

    private void draw(Cloud cloud, Gaussian from) {
        crew.forEachTile((tile, space) -> {
            double[][] columns = cloud.states[tile];
            for (int s = 0; s < columns.length; s++) {
                Arrays.fill(columns[s], from.mean[s]);
            }
            space.random.restart(cloud.seed, cloud.steps, tile);
            Columns.addNoise(from.ud, space.random, space.gathered[0], columns);
        });
    }

    @Override
    public void predict(Estimate estimate, Interval step) {
        Cloud cloud = (Cloud) estimate;
        pass.over(cloud, step, null);
        commit(cloud, step, false);
    }

    @Override
    public void observe(Estimate estimate, Interval step, Channel channel) {
        Cloud cloud = (Cloud) estimate;
        GaussianScorer scorer = scorers[channel.index];
        if (scorer != null) {
            scorer.prepare();
        }
        pass.over(cloud, step, channel);
        spareWeights.total();
        if (Double.isNaN(spareWeights.logTotal)) {
            throw new IllegalArgumentException(
                    "sensor " + channel.sensor.name() + " gave a particle a log-likelihood of NaN or +Infinity");
        }
        if (scorer != null) {
            scorer.summarise(pass.prior);
        }
        commit(cloud, step, judge(channel));
    }

    @Override
    public Gaussian prediction(Estimate estimate, Interval step, Channel channel) {
        Estimate moved = step.moves() ? estimate.copy() : estimate;
        if (step.moves()) {
            predict(moved, step);
        }
        return Gaussian.matching(moved, names.size());
    }

    @Override
    public Estimate read(ByteBuffer bytes) {
        return Cloud.read(bytes, swarm.particles(), names.size());
    }

    private boolean judge(Channel channel) {
        Outcome outcome = channel.outcome;
        if (spareWeights.logTotal == Double.NEGATIVE_INFINITY) {
            outcome.gated = true;
            outcome.warning = "No particle could have given a reading of sensor " + channel.sensor.name()
                    + ", so it was not used and the predicted cloud was kept.";
            return false;
        }
        outcome.logLikelihood = spareWeights.logTotal;
        boolean used = channel.passesGate();
        if (used && spareWeights.effectiveSize < COLLAPSED && swarm.particles() >= FEWEST_TO_COLLAPSE) {
            outcome.warning = "A reading left nearly all the weight on one particle, so the estimate is too sure of"
                    + " itself. Use more particles, a narrower prior or a gate.";
        }
        return used;
    }

    private void commit(Cloud cloud, Interval step, boolean weighed) {
        if (step.moves()) {
            double[][][] moved = spareStates;
            spareStates = cloud.states;
            cloud.states = moved;
            cloud.steps++;
        }
        if (weighed) {
            Weights posterior = spareWeights;
            spareWeights = cloud.weights;
            cloud.weights = posterior;
            Moments taken = spareMoments;
            spareMoments = cloud.moments;
            cloud.moments = taken;
            taken.poolMean(posterior);
        } else if (pass.prior == equal) {
            cloud.weights.copyFrom(equal);
        }
        settle(cloud, weighed);
    }

    private void settle(Cloud cloud, boolean hasMean) {
        for (int angle : angles) {
            Circle.unroll(cloud.states, angle, cloud.weights);
        }
        cloud.changed(hasMean && angles.length == 0);
    }

    /** One visit to every tile. It is one reused object, so that a step allocates nothing. */
    private final class Pass implements Crew.Task {
        private Weights prior = equal;
        private Interval step = new Interval(0);
        private double[][][] states = spareStates;
        private int @Nullable [] ancestors;
        private @Nullable Channel channel;
        private long seed;
        private long count;

        void over(Cloud cloud, Interval interval, @Nullable Channel reading) {
            step = interval;
            channel = reading;
            states = cloud.states;
            seed = cloud.seed;
            count = cloud.steps + 1;
            boolean resample = step.moves() && cloud.weights.effectiveSize < swarm.threshold() * swarm.particles();
            random.restart(seed, count, RESAMPLING_STREAM);
            ancestors = resample ? resampler.draw(cloud.weights, random) : null;
            prior = resample ? equal : cloud.weights;
            crew.forEachTile(this);
        }

        @Override
        public void run(int tile, Workspace space) {
            double[][] columns = states[tile];
            if (step.moves()) {
                space.random.restart(seed, count, tile);
                double[][] from = ancestors == null ? columns : space.gather(states, ancestors, tile);
                columns = spareStates[tile];
                space.mover.move(from, columns, step, space.random);
            }
            if (channel == null || !weigh(tile, columns, channel, space)) {
                requireFinite(columns);
            }
        }

        /** Also takes the tile's mean, while it is in the cache, and returns whether that is finite. */
        private boolean weigh(int tile, double[][] columns, Channel reading, Workspace space) {
            GaussianScorer scorer = scorers[reading.index];
            if (scorer != null) {
                scorer.findResiduals(columns, space.residuals);
                scorer.record(tile, space.residuals, prior);
                scorer.score(space.residuals, spareWeights.logs[tile]);
            } else {
                reading.sensor.logLikelihoods(columns, reading.reading(), spareWeights.logs[tile]);
            }
            spareWeights.multiply(tile, prior);
            return spareMoments.takeMean(tile, columns, spareWeights);
        }

        private void requireFinite(double[][] columns) {
            for (int s = 0; s < columns.length; s++) {
                if (!Matrices.allFinite(columns[s])) {
                    throw new IllegalArgumentException("over this step of " + step.dt() + " s the motion made "
                            + names.get(s) + " NaN or infinite");
                }
            }
        }
    }
}
