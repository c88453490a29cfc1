/** A report on one job or on many, and its forms as text, a page and JSON. */
@NullMarked
package berth.view.report;

import org.jspecify.annotations.NullMarked;
