/** Reads a job file. Not API. */
@NullMarked
package dev.steelyard.streams.internal.job;

import org.jspecify.annotations.NullMarked;
