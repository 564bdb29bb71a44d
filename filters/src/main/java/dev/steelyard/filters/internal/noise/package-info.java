/** Filters that learn the sensors' noise. Not API. */
@NullMarked
package dev.steelyard.filters.internal.noise;

import org.jspecify.annotations.NullMarked;
