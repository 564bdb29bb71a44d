/** The manual's tables of accuracy. {@code bench/run} prints them. */
@NullMarked
package dev.steelyard.bench.accuracy;

import org.jspecify.annotations.NullMarked;
