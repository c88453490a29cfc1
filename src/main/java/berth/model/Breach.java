package berth.model;

/** The limit of a {@link Quota} for which a job is refused. */
public sealed interface Breach {
    record Held(Reason.Capped cap) implements Breach {}

    record Submitted(Quota quota) implements Breach {}

    record Time(Quota quota) implements Breach {}
}
