/** The data on which filters are compared: simulated in a world, or read from a file. Not API. */
@NullMarked
package dev.steelyard.bench.internal.tracks;

import org.jspecify.annotations.NullMarked;
