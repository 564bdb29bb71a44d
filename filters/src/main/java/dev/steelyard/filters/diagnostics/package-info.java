/** Whether a filter's output can be trusted: tests of its innovations, and its accuracy against a known truth. */
@NullMarked
package dev.steelyard.filters.diagnostics;

import org.jspecify.annotations.NullMarked;
