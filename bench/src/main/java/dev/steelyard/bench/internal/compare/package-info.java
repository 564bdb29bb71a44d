/** Runs filters on the same tracks, scores and times them, and says what came of it. Not API. */
@NullMarked
package dev.steelyard.bench.internal.compare;

import org.jspecify.annotations.NullMarked;
