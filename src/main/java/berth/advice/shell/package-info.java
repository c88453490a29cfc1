/**
 * Reads bash and sh scripts, and runs nothing. {@link berth.advice.shell.Script#read} gives a script's simple commands
 * in order, each with where it stands and with the values of those words that are certain.
 *
 * <p>Whatever is in doubt is unknown: a word, or the whole script. Positions are offsets into the script's text, and
 * each end is exclusive.
 */
@NullMarked
package berth.advice.shell;

import org.jspecify.annotations.NullMarked;
