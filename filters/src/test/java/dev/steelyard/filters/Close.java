package dev.steelyard.filters;

import static org.assertj.core.api.Assertions.assertThat;

/** Comparisons that are absolute below 1 and relative above it. A NaN is close to nothing. */
final class Close {
    private Close() {}

    static void assertClose(double actual, double expected, double tolerance) {
        assertThat(Math.abs(actual - expected))
                .as("the error of %s against %s", actual, expected)
                .isLessThanOrEqualTo(tolerance * Math.max(1, Math.abs(expected)));
    }

    static void assertClose(double[] actual, double[] expected, double tolerance) {
        assertThat(actual).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            assertClose(actual[i], expected[i], tolerance);
        }
    }

    static void assertClose(double[] actual, Mat expected, double tolerance) {
        assertClose(actual, expected.flat(), tolerance);
    }

    static void assertClose(double[][] actual, Mat expected, double tolerance) {
        assertClose(Mat.of(actual).flat(), expected, tolerance);
    }
}
