package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Resources;
import berth.slurm.HostList;
import java.util.List;
import java.util.stream.Stream;

final class TooManyNodes implements SiteRule {
    @Override
    public String code() {
        return "too-many-nodes";
    }

    @Override
    public String manual() {
        return """
                The job needs more nodes than its partition has or allows one job, so it would be refused. The number may \
                follow from other counts, such as `--ntasks` with `--ntasks-per-node`. The correction scales those down with it.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.cannotHold(attempt.parts().allNodes());
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("nodes", "nodelist", "nodefile", "ntasks", "gpus");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        long most = Math.min(needed(attempt) - 1, attempt.partition().nodes().size());
        return largest(attempt, most, nodes -> scaled(attempt, nodes));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        EligibleNodes eligible = EligibleNodes.of(attempt);
        Integer allowed = attempt.partition().maxNodes();
        String need = "the job needs " + needed(attempt) + " nodes, and " + Phrases.where(attempt);
        if (allowed != null && allowed <= eligible.nodes().size()) {
            return finding(place, need + " allows a job " + allowed);
        }
        if (attempt.site().isThisMachine()) {
            return finding(place, need + " is one").note("to rehearse it on simulated nodes, see `berth site list`");
        }
        return finding(place, need + " has " + eligible.nodes().size() + (eligible.isNarrowed() ? " that suit it" : ""))
                .note((eligible.nodes().size() == 1 ? "it is " : "they are ") + HostList.fold(eligible.names()));
    }

    /** The same work on each node, on fewer of them. */
    static Remedy scaled(Attempt attempt, long nodes) {
        Resources asked = attempt.request().resources();
        int before = needed(attempt);
        Remedy remedy = attempt.options().has("nodes") ? Remedy.set("nodes", nodes) : Remedy.NONE;
        List<String> required = attempt.request().placement().required();
        if (required.size() > nodes) {
            remedy = remedy.and(Remedy.leaveOut(attempt.given("nodefile")))
                    .and(Remedy.set("nodelist", HostList.fold(required.subList(0, (int) nodes))));
        }
        if (asked.tasks() != null && attempt.options().has("ntasks")) {
            remedy = remedy.and(Remedy.set("ntasks", Math.max(nodes, asked.tasks() * nodes / before)));
        }
        for (GpuOption count : GpuOption.of(attempt)) {
            if (count.option().equals("gpus")) {
                remedy = remedy.and(count.counting(Math.max(nodes, count.gpus().count() * nodes / before)));
            }
        }
        return remedy;
    }

    static int needed(Attempt attempt) {
        return attempt.parts().allNodes().resources().leastNodes();
    }
}
