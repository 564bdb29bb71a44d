package dev.steelyard.filters.diagnostics;

/**
 * How far the estimates move when one setting is scaled, which shows whether that setting needs to be right.
 *
 * @param setting "prior", "Q" or "R"
 * @param factor the factor on its covariance
 * @param state the state that moves most, for its standard deviation
 * @param shift the root mean square change of that state's estimate, in its own units. Each row counts by its
 *     precision, so that the first, vague ones do not swamp it
 * @param shiftInSd the same in its standard deviations, as the unchanged model has them
 */
public record Sensitivity(String setting, double factor, String state, double shift, double shiftInSd) {}
