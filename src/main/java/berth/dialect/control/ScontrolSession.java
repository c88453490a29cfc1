package berth.dialect.control;

import berth.dialect.Call;
import berth.dialect.SlurmCommands;
import berth.dialect.UnprefixedProblem;
import berth.dialect.description.ConfigDescription;
import berth.model.Control;
import berth.model.Forbidden;
import berth.model.Problem;
import berth.model.Queueing;
import berth.model.Spelling;
import berth.model.Text;
import berth.slurm.Denial;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads scontrol's commands, from its arguments or else from standard input, and hands each to the class that does it. */
final class ScontrolSession {
    /** Where two could be meant, the first is. */
    private static final String COMMANDS = """
            al[l] co[mpleting] cr[eate] d[etails] del[ete] ex[it] he[lp] hi[de] hold holdu o[neliner] pin[g] quie[t] quit rec[onfigure] rel[ease]
            req[ueue] requeueh[old] sho[w] top u[pdate] uh[old] vers[ion] wr[ite]""";

    private static final String UNSUPPORTED_COMMANDS = """
            abort cancel_reboot cluster errnumstr fsdampeningfactor getaddrs listjobs listpids liststeps notify pidinfo power reboot resume schedloglevel
            setdebug setdebugflags shutdown suspend takeover token verbose wait_job""";

    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"?|'[^']*+'?)++");

    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"?|'([^']*+)'?");

    private final Call call;
    private final Set<String> modes;
    private boolean over;

    /** {@code modes} holds the names of the options in force, which commands such as "oneliner" add to. */
    ScontrolSession(Call call, Set<String> modes) {
        this.call = call;
        this.modes = modes;
    }

    /** As on Slurm, a command that fails does not make the whole fail. */
    boolean readCommands() {
        while (!over) {
            call.relay().out("scontrol: ");
            Optional<String> line = call.relay().readLine();
            over = line.isEmpty();
            if (over || !call.caller().terminals().input()) {
                call.relay().out(call.shown(line.orElse("")) + "\n");
            }
            List<String> words = WORD.matcher(line.orElse(""))
                    .results()
                    .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                    .toList();
            if (!words.isEmpty()) {
                execute(words);
            }
        }
        return true;
    }

    boolean execute(List<String> words) {
        try {
            return execute(Text.printable(words.getFirst()), words.subList(1, words.size()));
        } catch (UnprefixedProblem problem) {
            problem.report(call);
        } catch (Problem problem) {
            call.error(problem.getMessage());
        }
        return false;
    }

    private boolean execute(String typed, List<String> rest) {
        String command = Keyword.among(COMMANDS, typed);
        if (command.isEmpty()) {
            throw unknown(typed);
        }
        checkCount(command, typed, rest.size());
        return switch (command) {
            case "show" -> new ScontrolShow(call, modes).show(typed, rest);
            case "hold" -> new JobControls(call).hold(rest, new Control.Hold(Queueing.Hold.BY_ADMINISTRATOR));
            case "holdu", "uhold" -> new JobControls(call).hold(rest, new Control.Hold(Queueing.Hold.BY_USER));
            case "release" -> new JobControls(call).hold(rest, new Control.Release());
            case "requeue", "requeuehold" -> new JobControls(call).requeue(rest, command.equals("requeuehold"));
            case "top" -> new JobControls(call).top(rest.getFirst());
            case "update" -> update(rest.stream().map(Assignment::of).toList());
            default -> {
                executeOrThrow(command, rest);
                yield true;
            }
        };
    }

    private void executeOrThrow(String command, List<String> rest) {
        switch (command) {
            case "create" ->
                new Reservations(call).create(rest.stream().map(Assignment::of).toList());
            case "delete" -> new Reservations(call).delete(rest);
            case "write" -> new ScriptCopy(call).write(rest);
            case "completing" -> new ScontrolShow(call, modes).completing();
            case "reconfigure" -> reconfigure();
            case "ping" -> call.relay().out(ConfigDescription.ping());
            case "version" -> call.relay().out("slurm " + SlurmCommands.SLURM_RELEASE + "\n");
            case "help" -> call.relay().out("Usage: scontrol " + Scontrol.USAGE + "\n");
            case "exit", "quit" -> over = true;
            default -> modes.add(command);
        }
    }

    private boolean update(List<Assignment> all) {
        if (all.stream().anyMatch(each -> each.is("job[id] jobn[ame]"))) {
            return new JobUpdate(call).apply(all);
        }
        if (all.stream().anyMatch(each -> each.is("res[ervationname]"))) {
            new Reservations(call).update(all);
        } else if (all.stream().anyMatch(each -> each.is("nod[ename]"))) {
            new NodeUpdate(call).apply(all);
        } else if (all.stream().anyMatch(each -> each.is("par[titionname]"))) {
            throw new Problem(
                    "berth's partitions are set in the site file or local.toml; edit it and run `scontrol reconfigure`");
        } else if (all.stream().anyMatch(each -> each.is("step[id] front[endname] slurmctlddebug"))) {
            throw new Problem("berth can update only jobs, nodes and reservations");
        } else {
            throw new UnprefixedProblem("""
                        No valid entity in update command
                        Input line must include "NodeName", "PartitionName", "Reservation", "JobId", or "SlurmctldDebug\"""");
        }
        return true;
    }

    private void reconfigure() {
        try {
            call.engine().reconfigure(call.actor());
        } catch (Forbidden forbidden) {
            throw new UnprefixedProblem(
                    "slurm_reconfigure error: " + Denial.USER + "\nscontrol: " + forbidden.getMessage());
        } catch (Problem fault) {
            throw new Problem(fault.getMessage() + "\nthe service goes on with the settings that it had");
        }
    }

    private static void checkCount(String command, String typed, int count) {
        int most = switch (command) {
            case "top" -> 1;
            case "show" -> 2;
            case "write" -> 3;
            case "hold", "holdu", "uhold", "release", "requeue", "requeuehold", "update", "create", "delete" ->
                Integer.MAX_VALUE;
            default -> 0;
        };
        if (count > most || (count == 0 && most > 0)) {
            String keyword = List.of("update", "create", "delete", "version").contains(command)
                    ? typed + " keyword"
                    : "keyword:" + typed;
            throw new UnprefixedProblem("too " + (count == 0 ? "few" : "many") + " arguments for " + keyword);
        }
    }

    private static Problem unknown(String typed) {
        String unsupported = Keyword.among(UNSUPPORTED_COMMANDS, typed);
        if (!unsupported.isEmpty()) {
            return new Problem(
                    "berth does not support `scontrol " + unsupported + "`; `scontrol --help` lists what it does");
        }

        return new UnprefixedProblem("invalid keyword: " + typed
                + Spelling.nearest(typed, Keyword.words(COMMANDS))
                        .map(nearest -> "\nscontrol: did you mean " + nearest + "?")
                        .orElse(""));
    }
}
