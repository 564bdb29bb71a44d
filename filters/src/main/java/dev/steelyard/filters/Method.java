package dev.steelyard.filters;

import dev.steelyard.models.Model;

/** How to infer: an algorithm and its options. Immutable, and shared by all threads. Made by {@link Filters}. */
public sealed interface Method permits RobustMethod {
    /**
     * A filter for this model, for one thread.
     *
     * @throws IllegalArgumentException if this method cannot run the model; the message names one that can
     */
    Filter bind(Model model);
}
