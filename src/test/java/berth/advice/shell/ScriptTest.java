package berth.advice.shell;

import static berth.advice.shell.Context.BACKGROUND;
import static berth.advice.shell.Context.CONDITIONAL;
import static berth.advice.shell.Context.FUNCTION;
import static berth.advice.shell.Context.LOOP;
import static berth.advice.shell.Context.PIPELINE;
import static berth.advice.shell.Context.SUBSHELL;
import static berth.advice.shell.Context.TESTED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @Test
    void quotesEscapesAndContinuationsMakeWords() {
        assertThat(argumentsOf("use a\\ b 'c $d' \"e \\\"f\\\" \\g\" h\\\ni \\\n  '' j#k $ {} # l"))
                .containsExactly("a b", "c $d", "e \"f\" \\g", "hi", "", "j#k", "$", "{}");
    }

    @Test
    void whatTheShellWouldExpandIsUnknown() {
        assertThat(argumentsOf(
                        "use $A ${B:-1} $(c) `d` $((1+2)) *.txt a? [ab] {1..3} {a,b} ~/x $'\\n' <(e) @(f|g) \"$@\""))
                .hasSize(15)
                .containsOnly("?");
    }

    @Test
    void redirectionsAreNoArguments() {
        assertThat(argumentsOf(">a use 1 2>&1 <b >>c &>d 3<>e {fd}>f <<<g >|h 2"))
                .containsExactly("1", "2");
    }

    @Test
    void spansPointIntoTheText() {
        String text = "true\n  A=1 use \"b c\" >log # d\n";
        Command use = read(text).named("use").getFirst();
        Word argument = use.arguments().getFirst();

        assertThat(text.substring(use.start(), use.end())).isEqualTo("A=1 use \"b c\" >log");
        assertThat(text.substring(argument.start(), argument.end())).isEqualTo("\"b c\"");
        assertThat(use.assignments()).extracting(Assignment::name).containsExactly("A");
    }

    @Test
    void aHereDocumentsLinesBelongToAnotherScript() {
        String text = """
                cat <<A <<-'B' | first # one
                #SBATCH --nodes=2
                it's not run \\
                A
                A
                \tnor this
                \tB
                x=$(second <<\\C
                ) # neither
                C
                )
                third '#' # two
                """;

        assertThat(names(text)).containsExactly("cat", "first", "second", "", "third");
        assertThat(read(text).comments()).containsExactly(text.indexOf("# one"), text.indexOf("# two"));
    }

    @Test
    void eachCommandKnowsWhatSurroundsIt() {
        Script script = read("""
                plain; left && right; tried || fallback
                if condition; then branch; elif other; then :; else last; fi
                while again; do body; done
                for x in $(listed); do each; done
                case $1 in (a|b) arm ;; *) ;& esac
                f() { inner; }
                function g { nested; }
                (bracketed); { grouped; } >log
                piped | sort; behind &
                echo "$(substituted)" ${A:-$(default)}
                time ! timed
                """);

        assertThat(script.functions()).containsExactlyInAnyOrder("f", "g");
        Map.of(
                        List.of("plain", "left", "grouped", "timed"), Set.<Context>of(),
                        List.of("right", "fallback", "branch", "last", "arm"), Set.of(CONDITIONAL),
                        List.of("tried", "condition"), Set.of(TESTED),
                        List.of("again"), Set.of(TESTED, LOOP),
                        List.of("body", "each"), Set.of(CONDITIONAL, LOOP),
                        List.of("inner", "nested"), Set.of(FUNCTION),
                        List.of("listed", "bracketed", "substituted"), Set.of(SUBSHELL),
                        List.of("piped"), Set.of(PIPELINE, SUBSHELL),
                        List.of("behind"), Set.of(BACKGROUND, SUBSHELL),
                        List.of("default"), Set.of(CONDITIONAL, SUBSHELL))
                .forEach((names, context) -> names.forEach(
                        name -> assertThat(script.named(name).getFirst().context())
                                .as(name)
                                .isEqualTo(context)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[[ $a < b && ( -z $c || $d =~ ^(x|y z)+#$ ) ]]",
                "(( a <<= 2, b = (c > 1) ))",
                "for ((i = 0; i < 3; i++)) { :; }",
                "for x\ndo :; done",
                "((a); (b))",
                "a=(1 # one\n [2]=$(b) 'c )'); a[$i + 1]+=x",
                "x=$(case $y in a) :;; esac)",
                "echo \"${a//\\\"/'}'}\" ${#b[@]} $[1+2]",
                "echo `echo \\`date\\``",
                "select x in a b; do break; done",
                "coproc worker { :; }",
                "while read -r x; do :; done < <(ls)",
                "a &&\n# why\nb |\nc"
            })
    void readsOnPast(String construct) {
        assertThat(names(construct + "\nuse\n")).endsWith("use");
    }

    @Test
    void aVariableAssignedOnceToALiteralIsKnown() {
        assertThat(argumentsOf("N=4; export DIR=/a/$N; declare -r S='x y'; use $N \"$DIR\"/b -n${N} \"$S\" $S"))
                .containsExactly("4", "/a/4/b", "-n4", "x y", "?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "use $N; N=4",
                "N=4; N=5; use $N",
                "N=4; N+=5; use $N",
                "N=(4 5); use $N",
                "N=; use $N",
                "N='*'; use $N",
                "N=${N:-4}; use $N",
                "N=4 true; use $N",
                "(N=4); use $N",
                "N=4 | cat; use $N",
                "test -f x && N=4; use $N",
                "N=4; f() { N=5; }; use $N",
                "N=4; for N in 5; do :; done; use $N",
                "N=4; read N; use $N",
                "N=4; unset N; use $N",
                "N=4; printf -v N 5; use $N",
                "N=4; ((N++)); use $N",
                "N=4; : $((N *= 2)); use $N",
                "N=4; export 'N=5'; use $N",
                "declare -i N=2+2; use $N",
                "N=4; declare -n M=N; M=5; use $N",
                "N=4; source settings.sh; use $N",
                "N=4; eval \"$1\"; use $N",
                "N=4; while :; do use $N; . next.sh; done",
                "f() { . settings.sh; }; N=4; f; use $N",
                "IFS=,; N=4,5; use $N",
                "RANDOM=4; use $RANDOM"
            })
    void anyOtherIsUnknown(String text) {
        assertThat(argumentsOf(text)).containsExactly("?");
    }

    @Test
    void aProgramIsKnownByItsFileName() {
        assertThat(names("$HOME/bin/python x; \"$PYTHON\" x; P=/bin/perl; $P x"))
                .containsExactly("python", "", "", "perl");
    }

    @Test
    void itEndsAtAnExitThatItIsSureToReach() {
        assertThat(names("a || exit 1\n(exit)\nexec >log\nb\nexit 0\nit's ( not shell"))
                .containsExactly("a", "exit", "exit", "exec", "b", "exit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/bin/sh", "#! /usr/bin/env bash", "#!/usr/bin/env -S bash -eu", "# no first line"})
    void readsAShellsScript(String first) {
        assertThat(names(first + "\nuse")).containsExactly("use");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/usr/bin/env python3\nprint",
                "#!/bin/csh\nls",
                "#!/bin/zsh\nls",
                "# a comment\n#!/usr/bin/perl\nls",
                "echo 'open",
                "echo \"open",
                "echo $(open",
                "echo ${open",
                "echo `open",
                "if a; then b",
                "a | | b",
                "fi",
                "a &&",
                "case a in b) c",
                "[[ a",
                "a (b)",
                "a \0 b"
            })
    void anythingElseIsUnknown(String text) {
        assertThat(Script.read(text)).isEmpty();
    }

    @Test
    void sizeAndNestingAreLimited() {
        assertThat(Script.read("$(".repeat(20) + "a" + ")".repeat(20))).isPresent();
        assertThat(Script.read("#".repeat(Script.MAX_SIZE + 1))).isEmpty();
        for (String opener : List.of(
                "$(",
                "( ",
                "((",
                "${a:-",
                "\"$(",
                "{ ",
                "if ",
                "f() { ",
                "$((",
                "@(",
                "a=($(",
                "case a in a) ",
                "case $(",
                "[[ $(",
                "for a in $(",
                ">$(")) {
            assertThat(Script.read(opener.repeat(50_000))).as(opener).isEmpty();
        }
    }

    @Test
    void longRunsAreRead() {
        for (String piece : List.of("a|", "a&&", "a;", "{", "a[", "\\\n", "! ", "1", "<<a ", "\"$a\"")) {
            assertThat(Script.read(piece.repeat(50_000) + "a")).as(piece).isPresent();
        }
    }

    @Test
    void valuesCannotGrowWithoutEnd() {
        String doubling = IntStream.range(0, 80)
                .mapToObj(i -> "v%d=$v%d$v%2$d\n".formatted(i + 1, i))
                .collect(joining());

        assertThat(argumentsOf("v0=x\n" + doubling + "use $v2 $v80")).containsExactly("xxxx", "?");
    }

    @Property(seed = "1", tries = 5000)
    void anyTextIsReadOrUnknown(@ForAll("shellLike") String text) {
        Script.read(text)
                .ifPresent(script -> script.commands().forEach(command -> {
                    assertThat(command.start()).isBetween(0, command.end());
                    assertThat(command.end()).isLessThanOrEqualTo(text.length());
                    assertThat(command.words())
                            .allMatch(word -> command.start() <= word.start() && word.end() <= command.end());
                }));
    }

    @Provide
    Arbitrary<String> shellLike() {
        String pieces =
                "a~b=~b=(~$b~ ~ ~\n~;~;;~&~|~&&~(~)~((~))~{ ~ }~$(~${~}~$[~]~`~'~\"~$'~\\~#~<~>~<<a~<<-~[[ ~ ]]~*~@~\0~\t"
                        + "~if ~then ~fi~for ~ in ~do ~done~while ~case ~esac~function ~f()~export ~exit~time ";
        return Arbitraries.of(Text.split(pieces, '~')).list().ofMaxSize(14).map(list -> String.join("", list));
    }

    private static Script read(String text) {
        return Script.read(text).orElseThrow();
    }

    private static List<String> names(String text) {
        return read(text).commands().stream().map(Command::name).toList();
    }

    private static List<String> argumentsOf(String text) {
        return read(text).named("use").getFirst().arguments().stream()
                .map(word -> word.value().orElse("?"))
                .toList();
    }
}
