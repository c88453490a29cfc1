package berth.dialect.control;

import static berth.slurm.option.Option.honoured;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.SlurmCommand;
import berth.slurm.option.Arguments;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.util.HashSet;
import java.util.List;

public final class Scontrol implements SlurmCommand {
    static final String USAGE = """
            [OPTION...] COMMAND
            Shows and changes jobs, nodes and reservations. With no command, reads one from each line of its input.

              show job|step|node|partition|reservation [NAME]
              show hostnames|hostlist|hostlistsorted [LIST]
              show config
              hold|uhold|release JOB...           JOB may also be name=NAME
              requeue|requeuehold [incomplete] JOB...
              top JOB[,JOB...]
              update JobId=JOB FIELD=VALUE...     such as TimeLimit+=30, Partition=gpu or ArrayTaskThrottle=4
              update NodeName=LIST State=DRAIN|DOWN|RESUME [Reason=TEXT]
              create reservation StartTime=TIME Duration=TIME Nodes=LIST|NodeCnt=N Users=LIST|Accounts=LIST
              update ReservationName=NAME FIELD=VALUE...
              delete ReservationName=NAME
              write batch_script JOB [FILE|-]
              reconfigure                         Read the site file, or look at this machine, again.
              completing, ping""";

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-a, --all", "Show hidden partitions too, of which berth has none."),
                    honoured("--hide", "Leave hidden partitions out."),
                    honoured("-d, --details", "Show the CPUs and GPUs that are held on each node."),
                    honoured("-o, --oneliner", "One line for each record."),
                    honoured("-Q, --quiet", "Say nothing of what is not found."),
                    honoured("-F, --future", "Show future nodes too, of which berth has none."),
                    CommonOptions.CLUSTERS,
                    honoured("--sibling", "Show sibling jobs too, of which berth has none."),
                    Option.refused("-u, --uid=USER", "a command acts for whoever runs it"),
                    CommonOptions.SHORT_HELP))
            .plus(CommonOptions.FEDERATION_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS)
            .plus(CommonOptions.DUMP_OPTIONS);

    @Override
    public String usage() {
        return USAGE;
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        Arguments arguments = CommonOptions.withVariables(call, commandLine, OPTIONS);
        CommonOptions.checkClusters(arguments, call.engine().site());
        var session = new ScontrolSession(call, new HashSet<>(arguments.names()));
        boolean done = arguments.operands().isEmpty() ? session.readCommands() : session.execute(arguments.operands());
        return done ? 0 : 1;
    }
}
