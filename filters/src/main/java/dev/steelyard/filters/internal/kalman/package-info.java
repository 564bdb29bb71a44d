/** The Kalman recursion in UD form. Not API. */
@NullMarked
package dev.steelyard.filters.internal.kalman;

import org.jspecify.annotations.NullMarked;
