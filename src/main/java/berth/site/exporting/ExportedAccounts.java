package berth.site.exporting;

import static java.util.stream.Collectors.joining;

import berth.model.Account;
import berth.model.Cap;
import berth.model.Limits;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.model.UserLimits;
import berth.site.Omissions;
import berth.slurm.Times;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A site's accounts and QOS, as a script of sacctmgr commands. Slurm keeps them in its database and not in a file. */
record ExportedAccounts(Site site, Omissions omissions) {
    /** Slurm applies limits and fair share only to users in an account, so a site with none gets this one. */
    private static final Account EVERYONE = Account.open("users");

    private static final String START = """
            #!/bin/sh
            # Written by `berth site export`. Run it as root on the controller, while slurmctld runs:
            #   ./accounts.sh [USER...]
            # The users that you name join the accounts that are open to everyone. Run it again for a new user, or after
            # a new export. It removes nothing.
            set -eu
            cluster=%s
            beyond_limits='%s'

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
                for partition in $beyond_limits; do
                  has associations Cluster="$cluster" Account="$name" User="$user" Partition="$partition" ||
                    change add user "$user" Cluster="$cluster" Account="$name" Partition="$partition"
                done
              done
            }
            # Those who are in a Unix group today, as their primary group or not.
            group() {
              entry=$(getent group -- "$2") || { echo "there is no group $2" >&2 && exit 1; }
              gid=$(echo "$entry" | cut -d: -f3)
              # shellcheck disable=SC2046
              members "$1" $(echo "${entry##*:}" | tr , ' ') $(getent passwd | awk -F: -v gid="$gid" '$4 == gid { print $1 }')
            }
            limit() { change modify user where Cluster="$cluster" "$@"; }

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
        return !site.policy().accounts().isEmpty()
                || !site.policy().users().equals(UserLimits.NONE)
                || !site.policy().qos().equals(List.of(Qos.NORMAL));
    }

    String script() {
        Policy policy = site.policy();
        var script = new StringBuilder(START.formatted(cluster(), String.join(" ", beyondLimits()))).append('\n');
        policy.qos().forEach(qos -> script.append(qos(qos)));
        if (policy.accounts().isEmpty() && areEnforced()) {
            omissions.assume(
                    "one account, \"users\", since Slurm applies limits only within one; it refuses any other --account");
        }
        for (Account account : policy.accounts().isEmpty() ? List.of(EVERYONE) : policy.accounts()) {
            script.append('\n')
                    .append(account(account))
                    .append(members(account))
                    .append(userLimits(account));
        }
        noteDifferences();
        return script.append(END).toString();
    }

    private static String members(Account account) {
        String users = account.isOpen()
                ? "\"$@\""
                : account.users().stream().map(Text::shellQuoted).collect(joining(" "));
        return (users.isEmpty() ? "" : "members " + account.name() + " " + users + "\n")
                + account.groups().stream()
                        .map(group -> "group " + account.name() + " " + Text.shellQuoted(group) + "\n")
                        .collect(joining());
    }

    /** Each line overrides those before it. In a partition beyond the limits, a user has an association of its own. */
    private String userLimits(Account account) {
        UserLimits users = site.policy().users();
        String limit = "limit Account=" + account.name();
        var lines = new StringBuilder(limit + " set " + settings(users.usual(), account) + "\n");
        users.named()
                .forEach((user, own) -> lines.append(
                        limit + " Name=" + Text.shellQuoted(user) + " set " + settings(own, account) + "\n"));
        beyondLimits()
                .forEach(partition -> lines.append(
                        limit + " Partition=" + partition + " set MaxJobs=-1 GrpTRES=" + resources(Cap.NONE) + "\n"));
        return lines.toString();
    }

    /** On Slurm a user's time limit would replace the account's. */
    private static LineOfSettings settings(Limits user, Account account) {
        return new LineOfSettings()
                .with("MaxJobs", limit(user.inAll().jobs()))
                .with("GrpTRES", resources(user.inAll()))
                .with("MaxSubmitJobs", limit(user.maxSubmitted()))
                .with("MaxWall", time(user.maxTime().atMost(account.limits().maxTime())));
    }

    private List<String> beyondLimits() {
        return site.partitions().stream()
                .filter(Partition::beyondLimits)
                .map(Partition::name)
                .toList();
    }

    private void noteDifferences() {
        Policy policy = site.policy();
        boolean limitsUsers = !policy.users().equals(UserLimits.NONE);
        boolean limitsAccounts =
                policy.accounts().stream().anyMatch(account -> !account.limits().equals(Limits.NONE));
        if (limitsUsers && (policy.accounts().size() > 1 || !beyondLimits().isEmpty())) {
            omissions.add(
                    "one count for all of a user's jobs",
                    "Slurm counts them apart in each account, and in each partition with beyond_limits");
        }
        if (limitsAccounts && !beyondLimits().isEmpty()) {
            omissions.add("beyond_limits for accounts", "on Slurm an account's limits hold in every partition");
        }
        if ((limitsUsers || limitsAccounts) && !policy.qos().equals(List.of(Qos.NORMAL))) {
            omissions.assume(
                    "that a limit of a QOS may replace the same limit of a user or an account, as it does on Slurm");
        }
    }

    private static String qos(Qos qos) {
        LineOfSettings settings = new LineOfSettings()
                .with("Priority", qos.priority())
                .with("Flags", "DenyOnLimit")
                .with("MaxWall", time(qos.maxTime()))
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
                .with("GrpJobs", limit(account.limits().inAll().jobs()))
                .with("GrpTRES", resources(account.limits().inAll()))
                .with("GrpSubmitJobs", limit(account.limits().maxSubmitted()))
                .with("MaxWall", time(account.limits().maxTime()));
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

    private static String time(TimeLimit most) {
        return most.duration().map(Times::full).orElse("-1");
    }
}
