package berth.web.interactive;

import static java.util.stream.Collectors.joining;

import berth.view.Html;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What an interactive job runs. Its name is all that marks a job as one. */
enum Kind {
    TERMINAL("Terminal", "A shell on a node. It keeps its screen while you are away."),
    JUPYTERLAB("JupyterLab", "Notebooks whose kernels have the job's GPUs and memory."),
    DESKTOP("Desktop", "A graphical desktop, for viewers, debuggers and profilers.");

    static final String NAME_PREFIX = "berth-";

    final String title;
    final String summary;

    Kind(String title, String summary) {
        this.title = title;
        this.summary = summary;
    }

    static Optional<Kind> ofJob(String name) {
        return Stream.of(values()).filter(kind -> kind.jobName().equals(name)).findFirst();
    }

    String jobName() {
        return NAME_PREFIX + this;
    }

    /** Python runs the far end of every {@link Bridge}. */
    List<Need> needs() {
        return switch (this) {
            case TERMINAL -> List.of(Need.TMUX, Need.PYTHON);
            case JUPYTERLAB -> List.of(Need.JUPYTER, Need.PYTHON);
            case DESKTOP -> List.of(Need.VNC, Need.DESKTOP, Need.PYTHON);
        };
    }

    /** What follows the user's own lines in the job's script. */
    String launcher() {
        return "\n" + resource("prepare.sh")
                + needs().stream().map(Need::finding).collect(joining()) + "\n"
                + resource(this + ".sh");
    }

    /** Without the line that is for shellcheck. */
    static String resource(String name) {
        return Html.resource(Kind.class, name).toString().replaceFirst("\\A# shellcheck .*\n", "");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
