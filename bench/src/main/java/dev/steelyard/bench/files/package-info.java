/** The benchmark of a run on a file. */
@NullMarked
package dev.steelyard.bench.files;

import org.jspecify.annotations.NullMarked;
