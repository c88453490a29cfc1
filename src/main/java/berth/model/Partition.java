package berth.model;

import java.util.List;

public record Partition(String name, List<String> nodes, boolean isDefault, TimeLimit maxTime, TimeLimit defaultTime) {
    public Partition {
        nodes = List.copyOf(nodes);
    }
}
