package berth.model;

import java.util.List;

/**
 * What the kernel granted a submitting process, and so the most that its job may have.
 *
 * @param groups supplementary; they count only for a user whom the machine does not list
 * @param hardLimits in the kernel's order, with -1 for none; empty if the process could not be seen
 */
public record Rights(List<Long> groups, List<Long> hardLimits) {
    public Rights {
        groups = List.copyOf(groups);
        hardLimits = List.copyOf(hardLimits);
    }
}
