/** Benchmarks of a job on the embedded broker. */
@NullMarked
package dev.steelyard.bench.kafka;

import org.jspecify.annotations.NullMarked;
