/** Runs a job over a file, and simulates one. Not API. */
@NullMarked
package dev.steelyard.streams.internal.files;

import org.jspecify.annotations.NullMarked;
