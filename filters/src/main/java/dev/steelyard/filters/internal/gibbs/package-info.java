/** Gibbs posteriors, exp(-eta * loss) times the prior, and what keeps them on track. Not API. */
@NullMarked
package dev.steelyard.filters.internal.gibbs;

import org.jspecify.annotations.NullMarked;
