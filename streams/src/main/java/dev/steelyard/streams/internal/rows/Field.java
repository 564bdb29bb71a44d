package dev.steelyard.streams.internal.rows;

/**
 * A field that a job reads.
 *
 * @param name a column's name, or a path in JSON
 * @param slot its place in every row
 */
public record Field(String name, int slot) {}
