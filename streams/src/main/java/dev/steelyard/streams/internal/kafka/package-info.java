/** The Streams topology, and the plain clients behind the commands. Not API. */
@NullMarked
package dev.steelyard.streams.internal.kafka;

import org.jspecify.annotations.NullMarked;
