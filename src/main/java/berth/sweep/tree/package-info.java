/** The user's files between a submit and a start: a snapshot of them, or else a record of how they changed. */
@NullMarked
package berth.sweep.tree;

import org.jspecify.annotations.NullMarked;
