package dev.steelyard.filters.internal;

/** A cloud's particles, by particle and then state, and their weights, which sum to 1. The arrays are the caller's. */
@SuppressWarnings("ArrayRecordComponent")
public record WeightedSample(double[][] states, double[] weights) {}
