package berth.slurm;

import berth.model.Text;
import java.util.Arrays;

/** Fits a value to a column. Slurm counts bytes, not characters. A width of zero leaves the value as it is. */
public record Cell(int width, boolean alignRight) {
    public static final int WIDEST = 10_000;

    /** Cuts what is too long, as squeue and sinfo do. */
    public String cut(String value) {
        return fit(value, "");
    }

    /** Ends what is too long with "+", as sacct does. */
    public String abridge(String value) {
        return fit(value, "+");
    }

    private String fit(String value, String mark) {
        if (width == 0) {
            return value;
        }
        byte[] bytes = Text.encode(value);
        if (bytes.length > width) {
            return Text.decode(Arrays.copyOf(bytes, width - mark.length())) + mark;
        }
        String padding = " ".repeat(width - bytes.length);
        return alignRight ? padding + value : value + padding;
    }
}
