package berth.slurm;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** How Slurm's reports write a size: in the unit that suits it, as it is stored, or in a unit of the user's choice. */
public sealed interface Units {
    /** Each is 1,024 times the one before. */
    List<String> SUFFIXES = List.of("", "K", "M", "G", "T", "P");

    Units SUITABLE = new Suitable();

    /** Moves to a larger unit only while two decimals lose nothing: 1536M is "1.50G", but 1500M stays. */
    record Suitable() implements Units {}

    /** {@code --noconvert}. */
    record AsStored() implements Units {}

    /** {@code --units}, by its place among the suffixes. */
    record Fixed(int power) implements Units {}

    static Units of(Arguments arguments) {
        return arguments.value("units", Units::parse).orElse(arguments.has("noconvert") ? new AsStored() : SUITABLE);
    }

    default String memory(Memory memory) {
        return write(memory.mebibytes(), SUFFIXES.indexOf("M"));
    }

    default String bytes(long bytes) {
        return write(bytes, 0);
    }

    private static Units parse(String text) {
        int power = text.isEmpty() ? -1 : SUFFIXES.indexOf(text.substring(0, 1).toUpperCase(Locale.ROOT));
        if (power < 0) {
            throw new Problem("Invalid unit type '%s'. Possible options are 'KMGTP'".formatted(Text.printable(text)));
        }
        return new Fixed(power);
    }

    private String write(long amount, int storedPower) {
        if (amount == 0) {
            return "0";
        }
        int power = switch (this) {
            case Suitable _ -> suitablePower(amount, storedPower);
            case AsStored _ -> storedPower;
            case Fixed(int chosen) -> chosen;
        };
        double number = Math.scalb((double) amount, 10 * (storedPower - power));
        String digits = number == Math.rint(number)
                ? Long.toString((long) number)
                : new BigDecimal(number).setScale(2, RoundingMode.HALF_EVEN).toPlainString();
        return digits + SUFFIXES.get(power);
    }

    private static int suitablePower(long amount, int storedPower) {
        int power = storedPower;
        for (long rest = amount; rest >= 1024 && rest % 512 == 0 && power < SUFFIXES.size() - 1; rest /= 1024) {
            power++;
        }
        return power;
    }
}
