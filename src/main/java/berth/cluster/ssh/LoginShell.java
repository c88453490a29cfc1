package berth.cluster.ssh;

import berth.engine.Unreachable;
import berth.model.Problem;
import berth.model.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.UUID;

/**
 * Has a POSIX script run under the user's login shell, whichever that is. Start-up files print what they like, so the
 * script's output begins with a line that holds a mark.
 *
 * @param mark text that no file or output holds by chance
 */
record LoginShell(String mark) {
    /** Linux's limit on one argument is 128 KB. */
    private static final int LONGEST_COMMAND = 120_000;

    /**
     * The script waits in a variable, escaped since fish would recode it, and its input on descriptor 7, out of the
     * start-up files' reach. One of those may exec another shell, which then finds the command on its input. csh takes
     * -l only alone, and closes descriptor 7.
     */
    private static final String LOG_IN = """
            export berth_script="$1"
            berth_next='exec /bin/sh -c '\\''eval "$(printf "$berth_script")"'\\'
            case ${SHELL:=/bin/sh} in
              *csh) exec "$SHELL" -c "if (-r /etc/csh.login) source /etc/csh.login
            if (-r ~/.login) source ~/.login
            $berth_next" ;;
              */bash) berth_next="exec $SHELL --posix${berth_next#exec /bin/sh}" ;;
            esac
            exec 7<&0
            exec "$SHELL" -l -c "$berth_next" <<END
            $berth_next
            END
            """;

    /** Where the login shell is bash, the script runs in bash too, since dash drops exported functions such as module. */
    private static final String BEGIN = """
            set +aeu
            unset berth_script
            unset -f cd cat rm mv mkdir
            case $SHELL in *csh) ;; *) exec <&7 7<&- ;; esac
            berth_shell=/bin/sh
            case $SHELL in */bash) berth_shell="$SHELL --posix" ;; esac
            """;

    private static final String MARK = """
            printf '\\n%s %s\\n' "$berth_mark" "$$"
            printf '\\n%s \\n' "$berth_mark" >&2
            """;

    static LoginShell fresh() {
        return new LoginShell("berth-" + UUID.randomUUID());
    }

    /** What to give ssh as its command. */
    String running(String script) {
        return runningUnmarked("berth_mark=" + mark + "\n" + MARK + script);
    }

    /** The same for a terminal, on which no mark may show. */
    static String runningUnmarked(String script) {
        return inAnyShell(LOG_IN) + " '" + escaped(BEGIN + script) + "'";
    }

    /**
     * sshd hands its command to the user's shell. This one holds nothing that sh, csh and fish read differently. Words
     * that are added to it become the script's arguments.
     */
    static String inAnyShell(String script) {
        return "exec /bin/sh -c 'eval \"$(printf \"" + escaped(script) + "\")\"' sh";
    }

    /** As a format for printf. */
    private static String escaped(String script) {
        var escaped = new StringBuilder();
        for (byte each : Text.encode(script)) {
            boolean plain = each >= ' ' && each <= '~' && "'\"\\$`!%".indexOf(each) < 0;
            if (plain) {
                escaped.append((char) each);
            } else {
                int value = Byte.toUnsignedInt(each);
                escaped.append('\\').append(value >> 6).append((value >> 3) & 7).append(value & 7);
            }
        }
        if (escaped.length() > LONGEST_COMMAND) {
            throw new Problem("the command is too long for ssh, which takes about 100 KB; put it in a script");
        }

        return escaped.toString();
    }

    /**
     * Reads through the next marked line, and gives what follows the mark; empty at the end of the stream.
     *
     * @param noise gets the last of what came before
     */
    Optional<String> nextMarked(InputStream stream, Noise noise) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int each = stream.read(); each >= 0; each = stream.read()) {
            if (each != '\n') {
                if (line.size() < Noise.MOST_CHARACTERS) {
                    line.write(each);
                }
                continue;
            }
            String text = Text.decode(line.toByteArray());
            if (text.startsWith(mark + " ")) {
                return Optional.of(text.substring(mark.length() + 1));
            }
            noise.add(text);
            line.reset();
        }
        return Optional.empty();
    }

    /** For a channel that ended before its mark came. ssh's own status for a failure is 255. */
    static Problem failure(String host, int status, Noise noise) {
        String said = noise.text();
        return status == Connection.FAILED
                ? new Unreachable("no answer from " + host + said)
                : new Problem("the login shell on " + host + " ended before it ran berth's command; look for an exit in"
                        + " its start-up files" + said);
    }
}
