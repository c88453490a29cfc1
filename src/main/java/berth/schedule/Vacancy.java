package berth.schedule;

import berth.model.Core;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is free on one node. */
record Vacancy(Node whole, Node free) {
    static Vacancy idle(Node node) {
        return new Vacancy(node, node);
    }

    Vacancy minus(List<Share> shares) {
        var heldCpus = new BitSet();
        var heldDevices = new HashSet<String>();
        Memory memory = free.memory();
        for (Share share : shares) {
            share.cpus().forEach(heldCpus::set);
            share.devices().forEach(device -> heldDevices.add(device.id()));
            memory = memory.minus(share.memory());
        }
        var cores = new ArrayList<Core>();
        for (Core core : free.cores()) {
            if (!heldCpus.get(core.cpus().getFirst())) {
                cores.add(core);
            }
        }
        List<Device> devices = free.devices().stream()
                .filter(device -> !heldDevices.contains(device.id()))
                .toList();
        return new Vacancy(whole, new Node(free.name(), cores, memory, devices));
    }

    List<Device> devicesOfType(@Nullable String type) {
        return free.devices().stream().filter(device -> device.isOfType(type)).toList();
    }

    /** The CPUs of the first free cores that have this many between them. */
    List<Integer> firstCpus(long count) {
        var cpus = new ArrayList<Integer>();
        for (int i = 0; cpus.size() < count; i++) {
            cpus.addAll(free.cores().get(i).cpus());
        }
        Collections.sort(cpus);
        return cpus;
    }
}
