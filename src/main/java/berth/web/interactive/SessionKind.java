package berth.web.interactive;

import static java.util.stream.Collectors.joining;

import berth.view.Html;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What an interactive job runs. Its name is all that marks a job as one. */
enum SessionKind {
    TERMINAL("Terminal", "A shell on a node. It keeps its screen while you are away."),
    JUPYTERLAB("JupyterLab", "Notebooks whose kernels have the job's GPUs and memory."),
    DESKTOP("Desktop", "A graphical desktop, for viewers, debuggers and profilers.");

    static final String NAME_PREFIX = "berth-";

    final String title;
    final String summary;

    SessionKind(String title, String summary) {
        this.title = title;
        this.summary = summary;
    }

    static Optional<SessionKind> ofJob(String name) {
        return Stream.of(values()).filter(kind -> kind.jobName().equals(name)).findFirst();
    }

    String jobName() {
        return NAME_PREFIX + this;
    }

    /** Python runs the far end of every {@link Bridge}. */
    List<RequiredProgram> needs() {
        return switch (this) {
            case TERMINAL -> List.of(RequiredProgram.TMUX, RequiredProgram.PYTHON);
            case JUPYTERLAB -> List.of(RequiredProgram.JUPYTER, RequiredProgram.PYTHON);
            case DESKTOP -> List.of(RequiredProgram.VNC, RequiredProgram.DESKTOP, RequiredProgram.PYTHON);
        };
    }

    /** What follows the user's own lines in the job's script. */
    String launcher() {
        return "\n" + resource("prepare.sh")
                + needs().stream().map(RequiredProgram::lookUpLine).collect(joining()) + "\n"
                + resource(this + ".sh");
    }

    /** Without the line that is for shellcheck. */
    static String resource(String name) {
        return Html.resource(SessionKind.class, name).toString().replaceFirst("\\A# shellcheck .*\n", "");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
