/** Shared by Steelyard's own modules. Not API: it may change in any release. */
@NullMarked
package dev.steelyard.models.internal;

import org.jspecify.annotations.NullMarked;
