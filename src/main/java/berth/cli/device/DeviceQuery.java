package berth.cli.device;

import berth.cli.Console;
import berth.cli.Context;
import berth.device.Metric;
import berth.engine.DeviceOrder;
import berth.engine.Engine;
import berth.engine.Survey;
import berth.model.JobId;
import berth.model.Problem;
import berth.model.Text;
import berth.pin.OpenDevices;
import berth.view.text.Screen;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One command's questions to the engine, and the way in which it shows the answers. */
final class DeviceQuery {
    private final Engine engine;
    private final Context context;
    private final Optional<JobId> job;

    /** With a job, it sees that job's devices alone. */
    DeviceQuery(Engine engine, Context context, Optional<JobId> job) {
        this.engine = engine;
        this.context = context;
        this.job = job;
    }

    Console console() {
        return context.console();
    }

    ZoneId zone() {
        return context.caller().timeZone();
    }

    /** Says first whose devices these are, and why any are missing, since that may explain a name that fails. */
    ChosenDevices begin(List<String> names, Set<Metric> metrics) {
        ChosenDevices all = ChosenDevices.of(survey(metrics));
        boolean none = all.devices().isEmpty();
        if (job.isPresent()) {
            String news = none ? "job %s has no device; ask for one with --gpus" : "these are the devices of job %s";
            String numbers = !none && countsFromZero() ? ", numbered from 0 as its programs find them" : "";
            console().say(news.formatted(job.get()) + numbers + "; --all shows every device");
        } else if (none) {
            console().say(all.simulated() ? "this simulated site has no device" : "no accelerator was found");
        }
        all.survey().notes().forEach(note -> console().say(Text.printable(note)));
        try {
            return names.isEmpty() ? all : all.only(names);
        } catch (Problem unresolved) {
            throw job.isPresent() && !countsFromZero() ? notTheJobs(names, all, job.get()) : unresolved;
        }
    }

    /** Names that mean nothing outside the job either are refused as they would be there. */
    private Problem notTheJobs(List<String> names, ChosenDevices own, JobId id) {
        ChosenDevices named = ChosenDevices.of(engine.survey(new Survey.Scope(null, Set.of(), false)))
                .only(names);
        List<DeviceOrder.Target> held =
                own.devices().stream().map(ChosenDevices::identity).toList();
        List<Survey.Entry> others = named.devices().stream()
                .filter(entry -> !held.contains(ChosenDevices.identity(entry)))
                .toList();
        return new Problem("job %s does not hold %s%s; add --all"
                .formatted(id, named.subject(others), held.isEmpty() ? "" : ", only " + own.subject(own.devices())));
    }

    Survey survey(Set<Metric> metrics) {
        Survey survey = engine.survey(new Survey.Scope(job.orElse(null), metrics, true));
        return countsFromZero() ? survey.numberedFromZero() : survey;
    }

    private boolean countsFromZero() {
        return job.isPresent()
                && context.caller().variable(OpenDevices.VARIABLE).isPresent();
    }

    <V extends View> V show(Selection selection, Set<Metric> metrics, Function<ChosenDevices, V> viewOf) {
        ChosenDevices chosen = begin(selection.names, metrics);
        V view = viewOf.apply(chosen);
        if (selection.json || !chosen.devices().isEmpty()) {
            print(view, selection.json);
        }
        return view;
    }

    void print(View view, boolean json) {
        if (json) {
            console().printJson(view.json());
        } else {
            console().print(view.text(Screen.of(context.caller())));
        }
        view.remarks().forEach(remark -> console().say(Text.printable(remark)));
    }
}
