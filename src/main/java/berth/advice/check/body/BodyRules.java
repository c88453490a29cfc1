package berth.advice.check.body;

import berth.advice.check.Rule;
import java.util.List;

public final class BodyRules {
    public static final List<Rule> ALL = List.of(
            new NoGpuRequested(),
            new NoLauncher(),
            new StepTooWide(),
            new CpusNotInherited(),
            new TooManyRanks(),
            new SplitWorld(),
            new WorkerCount(),
            new LauncherPerTask(),
            new MaskOverwritten(),
            new RanksOnOneGpu(),
            new PinOutsideLauncher(),
            new TileBinding(),
            new IntelMpiPinning(),
            new HierarchyChanged(),
            new NumberedSelector(),
            new DockerGpus(),
            new FixedPort(),
            new CondaNotSetUp(),
            new SignalUnheard(),
            new SpoolFolder());

    private BodyRules() {}
}
