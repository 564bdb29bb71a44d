/** Inference. {@code Filters} gives a {@code Method}, which binds to a model as a {@code Filter}, which updates {@code Belief}s. */
@NullMarked
package dev.steelyard.filters;

import org.jspecify.annotations.NullMarked;
