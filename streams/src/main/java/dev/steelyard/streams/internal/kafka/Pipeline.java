package dev.steelyard.streams.internal.kafka;

import dev.steelyard.streams.internal.job.Plan;
import java.util.function.Consumer;

/**
 * All that a job's processors are given.
 *
 * @param name of the store, and the start of the other names in the topology
 * @param replays whether a record may be read again after its track was stored, as it may without transactions
 * @param listener is told each rejection, perhaps again after a crash
 */
public record Pipeline(
        Plan plan, String name, Limits limits, Meters meters, boolean replays, Consumer<String> listener) {}
