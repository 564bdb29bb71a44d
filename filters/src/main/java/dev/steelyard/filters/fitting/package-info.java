/** Fitting a model's parameters to readings: by maximum likelihood, or by Gibbs sampling for a linear model's noise. */
@NullMarked
package dev.steelyard.filters.fitting;

import org.jspecify.annotations.NullMarked;
