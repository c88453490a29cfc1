package berth.modules;

import berth.model.PathNames;
import berth.model.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the same software as a module that is not here: in another case, version or folder, or by another name. */
public final class Kin {
    /** Each line has the names that centres give to one piece of software, as {@link #key} spells them. */
    private static final List<Set<String>> SYNONYMS = List.of(
            Set.of("cuda", "cudatoolkit", "cudacore", "nvidiacuda"),
            Set.of("nvhpc", "nvidiahpcsdk", "pgi"),
            Set.of("gcc", "gcccore", "gnu"),
            Set.of("intel", "intelcompilers", "inteloneapicompilers", "oneapi"),
            Set.of("impi", "intelmpi", "inteloneapimpi"),
            Set.of("mkl", "imkl", "intelmkl", "inteloneapimkl"),
            Set.of("intelpython", "intelpython3", "intelpythonconda"),
            Set.of("python", "python3", "craypython"),
            Set.of("anaconda", "anaconda3", "miniconda", "miniconda3", "miniforge", "miniforge3", "conda"),
            Set.of("pytorch", "torch", "pytorchgpu", "gauditorch"),
            Set.of("tensorflow", "pytensorflow", "tensorflowgpu"),
            Set.of("apptainer", "singularity", "singularityce"));

    /** The version starts at the first part that starts with a digit, or is "default". */
    private static final Pattern VERSION = Pattern.compile("/(v?\\d|default$|latest$).*");

    private Kin() {}

    /** The nearest in name, and then in version, first. */
    public static List<Entry> of(String word, Catalog catalog) {
        Matcher split = VERSION.matcher(word);
        String name = split.find() ? word.substring(0, split.start()) : word;
        List<String> version = parts(word.substring(name.length()));
        List<Entry> entries = catalog.visible();
        // The software is named by the last part of "compiler/nvhpc", and by the first of "tensorflow/py39".
        for (String part : Text.words(name, '/').reversed()) {
            String key = key(part);
            Set<String> keys = SYNONYMS.stream()
                    .filter(names -> names.contains(key))
                    .findFirst()
                    .orElse(Set.of(key));
            List<Entry> kin = entries.stream()
                    .filter(entry -> keys.contains(keyOf(entry)))
                    .sorted(Comparator.comparing((Entry entry) -> !keyOf(entry).equals(key))
                            .thenComparingInt(entry -> -shared(version, parts(entry.version())))
                            .thenComparing(Entry.BEST_FIRST))
                    .toList();
            if (!kin.isEmpty()) {
                return kin;
            }
        }
        return List.of();
    }

    private static String keyOf(Entry entry) {
        return key(PathNames.nameOf(entry.name()));
    }

    private static String key(String name) {
        return Search.folded(name).replace("-", "").replace("_", "");
    }

    private static List<String> parts(String version) {
        return Text.words(Search.folded(version).replaceAll("[/_-]", "."), '.');
    }

    private static int shared(List<String> one, List<String> other) {
        int count = 0;
        while (count < Math.min(one.size(), other.size()) && one.get(count).equals(other.get(count))) {
            count++;
        }
        return count;
    }
}
