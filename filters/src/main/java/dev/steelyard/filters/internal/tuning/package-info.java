/** The self-tuning filter. Not API. */
@NullMarked
package dev.steelyard.filters.internal.tuning;

import org.jspecify.annotations.NullMarked;
