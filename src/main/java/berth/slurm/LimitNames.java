package berth.slurm;

import berth.model.Breach;
import berth.model.Cap;
import berth.model.Quota;
import berth.model.Reason;

/** Slurm's names for the limits, which follow no one pattern. */
public final class LimitNames {
    private LimitNames() {}

    public static String of(Breach breach) {
        return switch (breach) {
            case Breach.Held(Reason.Capped capped) -> of(capped);
            case Breach.Time(Quota quota) ->
                (quota.scope().isAssociation() ? "Assoc" : "QOS") + "MaxWallDurationPerJobLimit";
            case Breach.Submitted(Quota quota) ->
                switch (quota.scope()) {
                    case JOB_IN_QOS, USER_IN_QOS, QOS -> "QOSMaxSubmitJobPerUserLimit";
                    case USER -> "AssocMaxSubmitJobLimit";
                    case ACCOUNT -> "AssocGrpSubmitJobsLimit";
                };
        };
    }

    static String of(Reason.Capped capped) {
        String measure = switch (capped.measure()) {
            case JOBS -> "Jobs";
            case CPUS -> "Cpu";
            case GPUS -> "GRES";
            case NODES -> "Node";
            case MEMORY -> "Memory";
        };
        String ending = capped.measure() == Cap.Measure.GPUS || capped.measure() == Cap.Measure.MEMORY ? "" : "Limit";
        String ofGroup = capped.measure() == Cap.Measure.MEMORY ? "MemLimit" : measure + ending;
        return switch (capped.scope()) {
            case JOB_IN_QOS -> "QOSMax" + measure + "PerJob" + ending;
            case USER_IN_QOS -> "QOSMax" + measure + "PerUser" + ending;
            case QOS -> "QOSGrp" + ofGroup;
            case USER -> capped.measure() == Cap.Measure.JOBS ? "AssocMaxJobsLimit" : "AssocGrp" + ofGroup;
            case ACCOUNT -> "AssocGrp" + ofGroup;
        };
    }
}
