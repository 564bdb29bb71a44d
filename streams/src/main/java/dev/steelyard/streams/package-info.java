/** The job file, which describes a model, a method and how to read their input. */
@NullMarked
package dev.steelyard.streams;

import org.jspecify.annotations.NullMarked;
