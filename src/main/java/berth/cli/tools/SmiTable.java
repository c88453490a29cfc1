package berth.cli.tools;

import berth.view.text.Widths;

/** The parts of the summary that nvidia-smi and hl-smi share, which is 79 columns wide. */
final class SmiTable {
    static final String TIME = "EEE MMM ppd HH:mm:ss yyyy";

    private static final int NAME_WIDTH = 18;
    private static final String CUT = "...";

    private SmiTable() {}

    static String name(Gpu gpu) {
        String model = gpu.model();
        return Widths.alignLeft(
                Widths.of(model) > NAME_WIDTH ? Widths.prefix(model, NAME_WIDTH - CUT.length()) + CUT : model,
                NAME_WIDTH);
    }

    /** What is used, and the total. */
    static String memory(Gpu gpu) {
        return CallingTask.ABSENT + " / "
                + gpu.mebibytes().map(total -> total + "MiB").orElse(CallingTask.ABSENT);
    }
}
