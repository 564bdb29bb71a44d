/** What a smoother keeps of a forward pass, and the way back over it. */
@NullMarked
package dev.steelyard.filters.internal.smoothing;

import org.jspecify.annotations.NullMarked;
