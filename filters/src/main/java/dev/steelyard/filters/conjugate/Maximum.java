package dev.steelyard.filters.conjugate;

/** The statistics of uniform readings. */
final class Maximum extends Statistics {
    final double count;
    final double largest;

    Maximum(double count, double largest) {
        this.count = count;
        this.largest = largest;
    }

    static Maximum from(Statistics statistics) {
        if (statistics instanceof Maximum maximum) {
            return maximum;
        }
        throw statistics.mismatch("a maximum");
    }

    @Override
    public Statistics plus(Statistics other) {
        Maximum more = from(other);
        return new Maximum(count + more.count, Math.max(largest, more.largest));
    }

    @Override
    String form() {
        return "a maximum";
    }
}
