/** The steelyard command: flags, progress, printing and exit codes. Its classes are not API. */
@NullMarked
package dev.steelyard.cli;

import org.jspecify.annotations.NullMarked;
