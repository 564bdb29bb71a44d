/** Which filter is better for a problem, and at what cost. Start at {@link dev.steelyard.bench.Comparison}. */
@NullMarked
package dev.steelyard.bench;

import org.jspecify.annotations.NullMarked;
