/** Reports: self-contained HTML pages of text, tables and charts. {@link dev.steelyard.bench.internal.report.Page} is the way in. */
@NullMarked
package dev.steelyard.bench.internal.report;

import org.jspecify.annotations.NullMarked;
