/** Fitting a job's noise to a file, and writing it back into the job's own text. */
@NullMarked
package dev.steelyard.streams.internal.fitting;

import org.jspecify.annotations.NullMarked;
