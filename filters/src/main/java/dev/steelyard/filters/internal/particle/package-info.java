/** The particle filter. Not API. */
@NullMarked
package dev.steelyard.filters.internal.particle;

import org.jspecify.annotations.NullMarked;
