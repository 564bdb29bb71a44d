/** Conjugate pairs: exact beliefs about a rate, a share, a mean or a spread, as immutable values. */
@NullMarked
package dev.steelyard.filters.conjugate;

import org.jspecify.annotations.NullMarked;
