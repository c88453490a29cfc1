package berth.dialect;

import berth.slurm.Arguments;
import berth.slurm.ArrayText;
import berth.slurm.DateStyle;
import berth.slurm.Units;

/** How the caller wants dates, sizes and arrays written. */
record Style(DateStyle dates, Units units, ArrayText arrays) {
    static Style of(Call call, Arguments arguments, DateStyle dates) {
        return new Style(dates, Units.of(arguments), ArrayText.of(call.caller()));
    }
}
