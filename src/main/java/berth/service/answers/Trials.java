package berth.service.answers;

import berth.embedded.EmbeddedEngine;
import berth.embedded.Intake;
import berth.engine.Snapshot;
import berth.engine.Trial;
import berth.model.Actor;
import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.Partition;
import berth.model.Request;
import berth.model.Share;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.schedule.Admission;
import berth.schedule.Forecast;
import berth.slurm.HostList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Tells what the embedded engine would give a job, in the terms that every {@link Engine} has. */
public record Trials(EmbeddedEngine engine, Actor actor) {
    public Trial of(Request request) {
        Intake.Trial trial = engine.intake().trial(actor, request);
        Snapshot now = engine.holding();
        Job job = trial.job();
        if (trial.estimate().isPresent()) {
            Forecast.Estimate estimate = trial.estimate().get();
            Demand demand = job.demands().stream()
                    .filter(each -> each.partition().equals(estimate.partition()))
                    .findFirst()
                    .orElseThrow();
            Trial.Grant grant = grant(demand, estimate.allocation(), now.site());
            return new Trial(now.taken(), grant, estimate.start(), null, trial.notes(), List.of());
        }
        Admission admission = Admission.of(request, job.origin().user(), now.site(), now.upkeep());
        Demand demand = admission.demands().getFirst();
        Trial.Grant grant = grant(demand, admission.least(), now.site());
        return new Trial(now.taken(), grant, null, obstacle(job, now), trial.notes(), List.of());
    }

    private static String obstacle(Job job, Snapshot now) {
        Site site = now.site();
        List<Partition> partitions = job.demands().stream()
                .flatMap(demand -> site.partition(demand.partition()).stream())
                .toList();
        if (partitions.stream().noneMatch(Partition::up)) {
            return "partition " + job.demand().partition() + " is down";
        }
        if (job.demands().stream().noneMatch(demand -> Admission.fitsWhatIsInService(demand, site, now.upkeep()))) {
            return "it needs nodes or devices that are out of service";
        }
        return now.jobs().stream().anyMatch(other -> other.demand().timeLimit().equals(TimeLimit.UNLIMITED))
                ? "jobs with no time limit are running"
                : "it is behind a reservation, a job with no time limit or a very long queue";
    }

    private static Trial.Grant grant(Demand demand, Allocation held, Site site) {
        List<Gpus> gpus = held.shares().stream()
                .flatMap(share -> share.wholeDevices().stream())
                .collect(Collectors.groupingBy(
                        device -> Optional.ofNullable(device.type()), LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind -> new Gpus(kind.getValue().intValue(), kind.getKey().orElse(null)))
                .toList();
        int shards = held.shares().stream().mapToInt(Share::shards).sum();
        return new Trial.Grant(
                demand.partition(),
                HostList.fold(held.nodes()),
                held.shares().size(),
                site.simulated(),
                held.cpuCount(),
                held.memory(),
                gpus,
                shards == 0
                        ? null
                        : new Gpus(shards, held.first().devices().getFirst().type()),
                demand.timeLimit());
    }
}
