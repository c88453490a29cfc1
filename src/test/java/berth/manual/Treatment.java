package berth.manual;

import berth.manual.Page.Block;
import java.util.Arrays;
import java.util.Optional;

/** How a {@code sh} block is tested, as the comment above it says. docs/testing.md lists the comments. */
enum Treatment {
    RUN("run"),
    RUN_ON_SLURM("run on slurm"),
    RUN_OVER_SSH("run over ssh"),
    RUN_BY_ANOTHER_TEST("run by \\w+Test"),
    ONLY_PARSED("not run: \\S.*");

    private final String comment;

    Treatment(String comment) {
        this.comment = comment;
    }

    static Optional<Treatment> of(Block block) {
        return Arrays.stream(values()).filter(each -> each.appliesTo(block)).findFirst();
    }

    boolean appliesTo(Block block) {
        return block.language().equals("sh") && block.comment().matches(comment);
    }
}
