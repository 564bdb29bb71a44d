/** Short programs to copy from. */
@NullMarked
package dev.steelyard.demos;

import org.jspecify.annotations.NullMarked;
