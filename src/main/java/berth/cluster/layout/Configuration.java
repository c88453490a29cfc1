package berth.cluster.layout;

import berth.model.Problem;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The cluster's own settings, from {@code scontrol show config}. */
final class Configuration {
    private static final Pattern SETTING = Pattern.compile("(?m)^(\\w++) *+= *+(\\S*+)");

    /** Those that a site has, and then those whose loss is worth telling. */
    private static final List<String> FOR_THE_SITE = List.of(
            "ClusterName",
            "DefMemPerCPU",
            "KillWait",
            "FirstJobId",
            "MaxArraySize",
            "SelectType",
            "PreemptType",
            "PreemptMode",
            "PriorityType",
            "PriorityMaxAge",
            "PriorityDecayHalfLife",
            "PriorityWeightAge",
            "PriorityWeightFairShare",
            "PriorityWeightPartition",
            "PriorityWeightQOS",
            "DefMemPerNode",
            "MaxMemPerCPU",
            "MaxMemPerNode",
            "JobSubmitPlugins",
            "CliFilterPlugins",
            "Licenses");

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Configuration(String output) {
        SETTING.matcher(output).results().forEach(setting -> values.putIfAbsent(setting.group(1), setting.group(2)));
    }

    String cluster() {
        return required("ClusterName");
    }

    String release() {
        return required("SLURM_VERSION");
    }

    /** Without accounting, this says "accounting_storage/none" or, from 23.11, nothing. */
    boolean hasAccounting() {
        return text("AccountingStorageType").orElse("").endsWith("slurmdbd");
    }

    /** "associations", "qos" or "limits". Slurm lists those that others imply too. */
    boolean enforces(String what) {
        return Text.words(text("AccountingStorageEnforce").orElse(""), ',').contains(what);
    }

    boolean filtersJobs() {
        return text("JobSubmitPlugins").or(() -> text("CliFilterPlugins")).isPresent();
    }

    boolean servesMpi() {
        return text("MpiDefault").filter(type -> !type.endsWith("none")).isPresent();
    }

    OptionalInt queueCapacity() {
        return text("MaxJobCount").filter(count -> count.matches("\\d{1,9}")).stream()
                .mapToInt(Integer::parseInt)
                .findFirst();
    }

    boolean hidesJobs() {
        return Text.words(text("PrivateData").orElse(""), ',').contains("jobs");
    }

    Map<String, String> line() {
        var line = new LinkedHashMap<String, String>();
        FOR_THE_SITE.forEach(key -> text(key).ifPresent(value -> line.put(key, value)));
        line.putAll(pairs(text("JobDefaults").orElse("")));
        return line;
    }

    /** From a list such as "DefCpuPerGPU=8,DefMemPerGPU=4096" or "cpu=4,gres/gpu=1". */
    static Map<String, String> pairs(String list) {
        var pairs = new LinkedHashMap<String, String>();
        for (String item : Text.words(list, ',')) {
            int sign = item.indexOf('=');
            if (sign > 0) {
                pairs.put(item.substring(0, sign), item.substring(sign + 1));
            }
        }
        return pairs;
    }

    private Optional<String> text(String key) {
        return Description.present(values.getOrDefault(key, "")).filter(value -> !value.equals("UNLIMITED"));
    }

    private String required(String key) {
        return text(key).orElseThrow(() -> new Problem("`scontrol show config` printed no " + key));
    }
}
