package berth.dialect;

import berth.slurm.ArrayText;
import berth.slurm.DateStyle;
import berth.slurm.Units;
import berth.slurm.option.Arguments;

/** How the caller wants dates, sizes and arrays written. */
public record OutputStyle(DateStyle dates, Units units, ArrayText arrays) {
    public static OutputStyle of(Call call, Arguments arguments, DateStyle dates) {
        return new OutputStyle(dates, Units.of(arguments), ArrayText.of(call.caller()));
    }
}
