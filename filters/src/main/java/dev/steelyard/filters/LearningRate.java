package dev.steelyard.filters;

/** How eta is chosen online. A filter runs for each of 2^-8 to 2^8, and the one with the best recent record is followed. */
public enum LearningRate {
    /** By the predictive log score, or by the loss of the prediction if the loss has no density. Best if Q is right. */
    PREDICTIVE,
    /** By the loss that the prediction expects (SafeBayes). It copes with a wrong Q, but understates the variance. */
    SAFE_BAYES
}
