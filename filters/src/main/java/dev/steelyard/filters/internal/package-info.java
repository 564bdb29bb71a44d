/** What all filters share behind their public face. Not API: it may change in any release. */
@NullMarked
package dev.steelyard.filters.internal;

import org.jspecify.annotations.NullMarked;
