/** The mixture filter. Not API. */
@NullMarked
package dev.steelyard.filters.internal.mixture;

import org.jspecify.annotations.NullMarked;
