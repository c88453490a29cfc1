/**
 * Plays made-up months of GPU jobs through the real scheduler, on an imagined clock. {@code bench/replay} runs
 * {@link berth.replay.Report} from source, so only the test here may use anything but berth and the JDK.
 */
package berth.replay;
