/** How accurate the filters are when their model is wrong, as ratios to an oracle that is told the truth. */
@NullMarked
package dev.steelyard.bench.accuracy;

import org.jspecify.annotations.NullMarked;
