package berth.site;

import static java.util.stream.Collectors.joining;

import berth.model.Account;
import berth.model.Cap;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.Times;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A site's accounts and QOS, as a script of sacctmgr commands. Slurm keeps them in its database and not in a file. */
record ExportedAccounts(Site site, Omissions omissions) {
    /** Slurm applies limits and fair share only to users in an account, so a site with none gets this one. */
    private static final Account EVERYONE = new Account("users", 1, List.of(), List.of(), Cap.NONE);

    private static final String START = """
            #!/bin/sh
            # Written by `berth site export`. Run it as root on the controller, while slurmctld runs:
            #   ./accounts.sh [USER...]
            # The users that you name join the accounts that are open to everyone. Run it again for a new user, or after
            # a new export. It removes nothing.
            set -eu
            cluster=%s

            has() { [ -n "$(sacctmgr --noheader --parsable2 show "$@")" ]; }

            change() {
              said=$(sacctmgr --immediate "$@" 2>&1) || case $said in
                *'Nothing modified'*) ;;
                *) printf 'sacctmgr %%s\\n%%s\\n' "$*" "$said" >&2 && exit 1 ;;
              esac
            }

            qos() {
              name=$1 && shift
              has qos "$name" || change add qos "$name"
              change modify qos "$name" set "$@"
            }

            account() {
              name=$1 && shift
              has associations Cluster="$cluster" Account="$name" || change add account "$name" Cluster="$cluster"
              change modify account "$name" where Cluster="$cluster" set "$@"
            }

            # A user's first account is their default.
            members() {
              name=$1 && shift
              for user; do
                has associations Cluster="$cluster" Account="$name" User="$user" ||
                  change add user "$user" Cluster="$cluster" Account="$name"
              done
            }

            for user; do id -- "$user" >/dev/null; done
            """;

    private static final String END = """

            # Partitions may name a QOS that was not there when the controller started.
            scontrol reconfigure
            """;

    /** Slurm's database has it in lower case, in the names of tables. */
    String cluster() {
        return site.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "_");
    }

    /** Whether only the users of an account may submit. */
    boolean areEnforced() {
        return !site.policy().accounts().isEmpty() || !site.policy().qos().equals(List.of(Qos.NORMAL));
    }

    String script() {
        Policy policy = site.policy();
        var script = new StringBuilder(START.formatted(cluster())).append('\n');
        policy.qos().forEach(qos -> script.append(qos(qos)));
        if (policy.accounts().isEmpty() && areEnforced()) {
            omissions.assume(
                    "one account, \"users\", since Slurm applies a QOS only within one; it refuses any other --account");
        }
        for (Account account : policy.accounts().isEmpty() ? List.of(EVERYONE) : policy.accounts()) {
            String users = account.users().isEmpty()
                    ? "\"$@\""
                    : account.users().stream().map(Text::shellQuoted).collect(joining(" "));
            script.append('\n').append(account(account)).append("members " + account.name() + " " + users + "\n");
        }
        return script.append(END).toString();
    }

    private static String qos(Qos qos) {
        LineOfSettings settings = new LineOfSettings()
                .with("Priority", qos.priority())
                .with("Flags", "DenyOnLimit")
                .with("MaxWall", qos.maxTime().duration().map(Times::full).orElse("-1"))
                .with("MaxSubmitJobsPerUser", limit(qos.maxSubmittedPerUser()))
                .with("MaxTRESPerJob", resources(qos.perJob()))
                .with("MaxJobsPerUser", limit(qos.perUser().jobs()))
                .with("MaxTRESPerUser", resources(qos.perUser()))
                .with("GrpJobs", limit(qos.inAll().jobs()))
                .with("GrpTRES", resources(qos.inAll()));
        return "qos " + qos.name() + " " + settings + "\n";
    }

    private String account(Account account) {
        List<String> qos = account.qos().isEmpty()
                ? site.policy().qos().stream().map(Qos::name).toList()
                : account.qos();
        LineOfSettings settings = new LineOfSettings()
                .with("Fairshare", account.shares())
                .withList("QOS", qos)
                .with("DefaultQOS", qos.getFirst())
                .with("GrpJobs", limit(account.inAll().jobs()))
                .with("GrpTRES", resources(account.inAll()));
        return "account " + account.name() + " " + settings + "\n";
    }

    private static String resources(Cap cap) {
        return "cpu=%d,gres/gpu=%d,node=%d,mem=%d"
                .formatted(limit(cap.cpus()), limit(cap.gpus()), limit(cap.nodes()), limit(cap.mebibytes()));
    }

    /** No limit is written too, so that a second run clears one that the site has dropped. */
    private static long limit(@Nullable Number most) {
        return most == null ? -1 : most.longValue();
    }
}
