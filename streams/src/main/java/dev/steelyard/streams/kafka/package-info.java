/** Jobs on Kafka: a Streams application that keeps a belief for each key, and a broker to try it on. */
@NullMarked
package dev.steelyard.streams.kafka;

import org.jspecify.annotations.NullMarked;
