/** Writes estimates, rejections and summaries. Not API. */
@NullMarked
package dev.steelyard.streams.internal.output;

import org.jspecify.annotations.NullMarked;
