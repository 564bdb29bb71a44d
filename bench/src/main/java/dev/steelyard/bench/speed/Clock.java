package dev.steelyard.bench.speed;

/** The times of a problem's readings, from zero on. */
final class Clock {
    private final double[] gaps;
    private int next;
    private double time;

    /** The gaps repeat, and their number is a power of two. */
    Clock(double... gaps) {
        this.gaps = gaps;
    }

    double tick() {
        time += gaps[next++ & (gaps.length - 1)];
        return time;
    }
}
