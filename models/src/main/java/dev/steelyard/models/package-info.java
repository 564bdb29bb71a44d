/** What a system is: a {@code Motion}, a {@code Prior} and {@code Sensor}s, joined in a {@code Model}. */
@NullMarked
package dev.steelyard.models;

import org.jspecify.annotations.NullMarked;
