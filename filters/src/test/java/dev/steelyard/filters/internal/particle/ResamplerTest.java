package dev.steelyard.filters.internal.particle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.steelyard.filters.Resampling;
import dev.steelyard.models.internal.RandomStream;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResamplerTest {
    private static final int DRAWS = 1000;

    // Zero weights lie at both ends, and with 2500 particles they fill the whole first tile.
    @ParameterizedTest
    @EnumSource(Resampling.class)
    void aParticleHasItsShareOfChildrenOnAverageAndAZeroWeightHasNone(Resampling scheme) {
        for (int particles : new int[] {7, 2500}) {
            double[] w = new double[particles];
            Arrays.setAll(w, i -> i < 0.42 * particles || i == particles - 1 || i % 10 == 0 ? 0 : 1 + i % 4 * 3);
            Weights weights = new Weights(particles);
            for (int i = 0; i < particles; i++) {
                weights.logs[i / Tiles.SIZE][i % Tiles.SIZE] = Math.log(w[i]) - 2000;
            }
            weights.settle();
            Resampler resampler = new Resampler(scheme, particles);
            RandomStream random = new RandomStream();
            double[] children = new double[particles];
            for (int draw = 0; draw < DRAWS; draw++) {
                random.restart(1, draw, 0);
                int[] ancestors = Arrays.copyOf(resampler.draw(weights, random), particles);
                assertThat(ancestors).isSorted();
                Arrays.stream(ancestors).forEach(ancestor -> children[ancestor]++);
            }
            double total = Arrays.stream(w).sum();
            for (int i = 0; i < particles; i++) {
                // No scheme's variance is above the multinomial one, which is under the mean.
                double expected = DRAWS * particles * w[i] / total;
                assertThat(children[i]).isCloseTo(expected, within(5 * Math.sqrt(expected)));
            }
        }
    }
}
