/** JMH benchmarks of Steelyard beside its peers. {@code bench/run} runs them and prints the ratios. */
@NullMarked
package dev.steelyard.bench.speed;

import org.jspecify.annotations.NullMarked;
