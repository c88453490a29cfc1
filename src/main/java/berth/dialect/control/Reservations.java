package berth.dialect.control;

import berth.dialect.Call;
import berth.dialect.UnprefixedProblem;
import berth.engine.Snapshot;
import berth.model.Forbidden;
import berth.model.Problem;
import berth.model.Reservation;
import berth.model.Text;
import berth.model.Upkeep;
import berth.os.Users;
import berth.slurm.Denial;
import berth.slurm.JobText;
import java.util.List;
import java.util.function.Function;

/** scontrol's create, update and delete of reservations. */
record Reservations(Call call) {
    private static final String KEY = "res[ervationname]";

    void create(List<Assignment> words) {
        if (words.stream().noneMatch(word -> word.is(KEY))) {
            throw words.getFirst().is("par[titionname] nod[ename]")
                    ? inSiteFile()
                    : new Problem("Invalid creation entity: " + words.getFirst().text());
        }
        var request = new ReservationRequest(call.caller(), words, "No reservation created.");
        request.checkComplete();
        try {
            checkUsers(request);
            Upkeep after =
                    change(snapshot -> snapshot.upkeep().reserved(new ReservationPlanner(snapshot, request).created()));
            call.relay()
                    .out("Reservation created: "
                            + call.shown(after.reservations().getLast().name()) + "\n");
        } catch (Denial denial) {
            throw new UnprefixedProblem(
                    "Error creating the reservation: " + denial.reason() + "\nscontrol: " + denial.explanation());
        }
    }

    void update(List<Assignment> words) {
        var request = new ReservationRequest(call.caller(), words, "No reservation update.");
        String name = request.name().orElseThrow(() -> request.refused("Reservation must be given."));
        try {
            checkUsers(request);
            change(snapshot -> snapshot.upkeep()
                    .reserved(new ReservationPlanner(snapshot, request).updated(find(name, snapshot))));
            call.relay().out("Reservation updated.\n");
        } catch (Denial denial) {
            throw new UnprefixedProblem("Error updating the reservation: %1$s\nslurm_update error: %1$s\nscontrol: %2$s"
                    .formatted(denial.reason(), denial.explanation()));
        }
    }

    void delete(List<String> words) {
        Assignment first = Assignment.of(words.getFirst());
        if (words.size() != (first.operator() == Assignment.Operator.NONE ? 2 : 1)) {
            throw new Problem("Proper format is 'delete <ENTITY>=<ID>' or 'delete <ENTITY> <ID>'");
        }
        if (!first.is(KEY)) {
            throw first.is("par[titionname] nod[ename]")
                    ? inSiteFile()
                    : new UnprefixedProblem("Invalid deletion entity: " + first.text());
        }
        String name = words.size() == 2 ? words.getLast() : first.value();
        try {
            change(snapshot -> {
                Reservation reservation = find(name, snapshot);
                snapshot.jobs().stream()
                        .filter(job -> name.equals(job.request().placement().reservation()))
                        .findFirst()
                        .ifPresent(job -> {
                            throw new Denial(
                                    "Requested reservation is in use",
                                    "job " + JobText.id(job) + " is in it; `scancel -R " + Text.shownWord(name)
                                            + "` cancels its jobs");
                        });
                return snapshot.upkeep().unreserved(reservation::equals);
            });
        } catch (Denial denial) {
            throw new UnprefixedProblem("delete_reservation " + first.text() + ": " + denial.reason() + "\nscontrol: "
                    + denial.explanation());
        }
    }

    private Upkeep change(Function<Snapshot, Upkeep> change) {
        try {
            return call.engine().changeUpkeep(call.actor(), change);
        } catch (Forbidden forbidden) {
            throw new Denial(Denial.USER, forbidden.getMessage());
        }
    }

    /** Not on the engine's thread, since a directory may be slow to answer. */
    private void checkUsers(ReservationRequest request) {
        for (String user : request.users(List.of())) {
            if (!user.equals(call.user().name())
                    && (user.matches("\\d+") || Users.uid(user).isEmpty())) {
                throw new Denial(Denial.USER, "this machine has no user with the name " + Text.shownWord(user));
            }
        }
    }

    private static Reservation find(String name, Snapshot snapshot) {
        return snapshot.upkeep()
                .reservation(name)
                .orElseThrow(() ->
                        new Denial(Denial.RESERVATION, "`scontrol show reservations` lists those that there are"));
    }

    private static Problem inSiteFile() {
        return new Problem(
                "berth's nodes and partitions are set in the site file or local.toml; edit it and run `scontrol reconfigure`");
    }
}
