package berth.slurm;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.Arguments;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How Slurm's reports write a size: in the unit that suits it, as it is stored, or in a unit of the user's choice.
 *
 * @param chosen the place of {@code --units} among the suffixes
 */
public record Units(boolean converts, @Nullable Integer chosen) {
    public static final Units SUITABLE = new Units(true, null);

    /** Each is 1,024 times the one before. */
    private static final List<String> SUFFIXES = List.of("", "K", "M", "G", "T", "P");

    public static Units of(Arguments arguments) {
        return new Units(
                !arguments.has("noconvert"),
                arguments.value("units", Units::parse).orElse(null));
    }

    public String memory(Memory memory) {
        return write(memory.mebibytes(), SUFFIXES.indexOf("M"));
    }

    public String bytes(long bytes) {
        return write(bytes, 0);
    }

    private static int parse(String text) {
        int power = text.isEmpty() ? -1 : SUFFIXES.indexOf(text.substring(0, 1).toUpperCase(Locale.ROOT));
        if (power < 0) {
            throw new Problem("Invalid unit type '%s'. Possible options are 'KMGTP'".formatted(Text.printable(text)));
        }
        return power;
    }

    private String write(long amount, int storedPower) {
        if (amount == 0) {
            return "0";
        }
        int power = chosen != null ? chosen : converts ? suitablePower(amount, storedPower) : storedPower;
        double number = Math.scalb((double) amount, 10 * (storedPower - power));
        String digits = number == Math.rint(number)
                ? Long.toString((long) number)
                : new BigDecimal(number).setScale(2, RoundingMode.HALF_EVEN).toPlainString();
        return digits + SUFFIXES.get(power);
    }

    /** Moves to a larger unit only by halves or wholes of it: 1536M is "1.50G", but 1500M stays. */
    private static int suitablePower(long amount, int storedPower) {
        int power = storedPower;
        for (long rest = amount; rest >= 1024 && rest % 512 == 0 && power < SUFFIXES.size() - 1; rest /= 1024) {
            power++;
        }
        return power;
    }
}
