package berth.web.interactive;

import berth.engine.Host;
import berth.model.Caller;
import berth.model.Text;
import java.util.List;
import java.util.stream.Stream;

/** A program that an interactive job needs. Any of its names will do, and the first is the best. */
public enum RequiredProgram {
    PYTHON("berth_python", "Python 3", "install the package python3", "python3"),
    TMUX("berth_tmux", "tmux", "install the package tmux", "tmux"),
    JUPYTER(
            "berth_jupyter",
            "JupyterLab",
            "install it with `pip install jupyterlab`, or from conda-forge",
            "jupyter-lab"),
    VNC(
            "berth_vnc",
            "TigerVNC",
            "install the package tigervnc-standalone-server (Debian, Ubuntu) or tigervnc-server (Red Hat)",
            "Xtigervnc Xvnc"),
    DESKTOP(
            "BERTH_DESKTOP",
            "a desktop environment",
            "install one such as xfce4, or at least xterm",
            "xfce4-session mate-session startlxqt icewm-session jwm fluxbox openbox xterm");

    private final String variable;
    private final String title;
    private final String remedy;
    private final String names;

    RequiredProgram(String variable, String title, String remedy, String names) {
        this.variable = variable;
        this.title = title;
        this.remedy = remedy;
        this.names = names;
    }

    /** Those that are not on the caller's PATH, in one round trip. A job's node may have them all the same. */
    public static List<RequiredProgram> missing(Host host, Caller caller) {
        List<String> paths =
                Stream.of(values()).flatMap(program -> program.places(caller)).toList();
        List<Host.Status> found = host.inspectAll(paths);
        return Stream.of(values())
                .filter(program -> program.places(caller)
                        .map(path -> found.get(paths.indexOf(path)))
                        .noneMatch(status -> status.kind() == Host.Status.Kind.FILE && status.executable()))
                .toList();
    }

    public String advice() {
        return title + " is not installed; " + remedy;
    }

    /** For a job's script: sets the variable to the program unless the user has, or else ends the job with advice. */
    String lookUpLine() {
        return "%1$s=${%1$s:-$(berth_find %2$s %3$s)} || exit\n".formatted(variable, Text.shellQuoted(advice()), names);
    }

    private Stream<String> places(Caller caller) {
        return Text.words(caller.variable("PATH").orElse(""), ':').stream()
                .filter(folder -> folder.startsWith("/"))
                .flatMap(folder -> Text.words(names, ' ').stream().map(name -> folder + "/" + name));
    }
}
