package dev.steelyard.models;

/** What a motion may depend on besides the state. Valid only during the call that receives it. */
public interface Step {
    /** The seconds since the previous reading; always positive. */
    double dt();

    /** The time being moved to, in seconds. */
    double time();

    /** One control input. It is zero until a reading gives it. */
    double control(int index);
}
