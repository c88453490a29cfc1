package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is learnt of devices without their vendor: from sysfs, and from earlier listings. */
class DiscoveryTest {
    private static final Backend NVIDIA = Backend.of(Device.Maker.NVIDIA);
    private static final Card FIRST = card("a", 0, Device.Maker.NVIDIA).withBusId("0000:3b:00.0");
    private static final Card SECOND = card("b", 1, Device.Maker.NVIDIA).withBusId("0000:5e:00.0");

    @TempDir
    Path root;

    @Test
    void otherMakersDevicesAreNoTrace() throws IOException {
        plug("pci0000:00/0000:00:1f.0", "0x8086", "0x060100");
        plug("pci0000:00/0000:00:03.0", "0x10de", "0x040300");
        touch("dev/nvidia-notes");

        assertThat(Backend.ALL).allMatch(backend -> evidence(backend).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev/nvidiactl", "usr/lib/wsl/lib/libcuda.so.1", "usr/bin/nvidia-smi"})
    void aDeviceFileACommandOrWslIsATrace(String file) throws IOException {
        touch(file);

        assertThat(Backend.ALL)
                .filteredOn(backend -> !evidence(backend).isEmpty())
                .containsExactly(NVIDIA);
    }

    @Test
    void aNewCardOrMigInstanceChangesTheTraces() throws IOException {
        plug("pci0000:3a/0000:3b:00.0", "0x10de", "0x030200");
        VendorEvidence one = evidence(NVIDIA);
        assertThat(evidence(NVIDIA)).isEqualTo(one);

        plug("pci0000:5d/0000:5e:00.0", "0x10de", "0x030200");
        VendorEvidence two = evidence(NVIDIA);
        touch("proc/driver/nvidia/capabilities/gpu0/mig/gi1/ci0/access");

        assertThat(List.of(VendorEvidence.NONE, one, two, evidence(NVIDIA))).doesNotHaveDuplicates();
    }

    @Test
    void aProcessorsOwnGraphicsAreNotAnInstalledAccelerator() throws IOException {
        plug("pci0000:00/0000:00:02.0", "0x8086", "0x030000");
        plug("pci0000:3a/0000:3b:00.0", "0x10de", "0x030200");

        assertThat(Backend.installed(root)).containsExactly(Device.Maker.NVIDIA);
    }

    @Test
    void sysfsTellsWhereACardIs() throws IOException {
        Path folder = plug("pci0000:3a/0000:3a:00.0/0000:3b:00.0", "0x10de", "0x030200");
        Files.writeString(folder.resolve("numa_node"), "1\n");
        Files.writeString(folder.resolve("local_cpulist"), "2-3,8\n");
        Files.writeString(plug("pci0000:5d/0000:5e:00.0", "0x10de", "0x030200").resolve("numa_node"), "-1\n");

        assertThat(new PciBus(root).located(FIRST).locality())
                .isEqualTo(new Card.Locality(1, List.of(2, 3, 8), List.of("pci0000:3a", "0000:3a:00.0")));
        assertThat(new PciBus(root).located(SECOND).locality())
                .isEqualTo(new Card.Locality(null, List.of(), List.of("pci0000:5d")));
    }

    @Test
    void indicesCountOverAllMakersAndLeaveOutIntegratedGraphics() {
        var nvidia = new Inventory(List.of(FIRST, SECOND), List.of());
        var intel = new Inventory(List.of(card("iris", 0, Device.Maker.INTEL).withIntegrated(true)), List.of());
        var gaudi = new Inventory(List.of(card("g", 0, Device.Maker.GAUDI)), List.of());

        Inventory all = Inventory.merged(List.of(nvidia, intel, gaudi));

        assertThat(all.devices())
                .extracting(device -> device.id() + device.index() + "/" + device.number())
                .containsExactly("a0/0", "b1/1", "g2/0");
        assertThat(all.notes()).singleElement().asString().contains("iris is left out");
        assertThat(Inventory.merged(List.of(Inventory.EMPTY, intel))).isEqualTo(intel);
    }

    @Test
    void aFailedListingKeepsTheDevicesThatMayStillBeThere() {
        Card pulledOut = SECOND.withLocality(new Card.Locality(0, List.of(), List.of("pci0000:5d")));

        KnownDevices after =
                KnownDevices.after(List.of(FIRST, pulledOut), Inventory.none("version mismatch"), _ -> false);

        assertThat(after.complete(List.of())).isEqualTo(Map.of("a", Reading.faulty("a", "version mismatch")));
    }

    @Test
    void aDeviceThatIsNotListedHasGoneUnlessItIsStillOnTheBus() {
        var found = new Inventory(List.of(SECOND), List.of());

        assertThat(KnownDevices.after(List.of(FIRST, SECOND), found, _ -> false).cards())
                .containsExactly(SECOND);
        KnownDevices after = KnownDevices.after(List.of(FIRST, SECOND), found, _ -> true);
        assertThat(after.cards()).containsExactly(FIRST, SECOND);
        assertThat(after.missing()).containsOnlyKeys("a");
    }

    @Test
    void aLostGpuKeepsItsIdentityWhenItsDriverCannotNameIt() {
        Card nameless = card("nvidia-unreadable-0", 0, Device.Maker.NVIDIA);

        KnownDevices after = KnownDevices.after(
                List.of(FIRST, SECOND), new Inventory(List.of(nameless, SECOND), List.of()), _ -> false);

        assertThat(after.cards()).containsExactly(FIRST, SECOND);
        assertThat(after.complete(List.of(Reading.faulty(nameless.id(), "it is lost"))))
                .containsEntry("a", Reading.faulty("a", "it is lost"));
    }

    @Test
    void migInstancesReplaceTheirGpu() {
        Card instance = card("MIG-1", 0, Device.Maker.NVIDIA).withBusId(FIRST.busId());

        assertThat(KnownDevices.after(List.of(FIRST), new Inventory(List.of(instance), List.of()), _ -> true)
                        .cards())
                .containsExactly(instance);
    }

    private static Card card(String id, int index, Device.Maker maker) {
        return Card.of(Device.of(id, index, null, maker), id, "library");
    }

    private VendorEvidence evidence(Backend backend) {
        return VendorEvidence.of(backend, new Setup(root, Map.of()), new PciBus(root));
    }

    private void touch(String file) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.createFile(root.resolve(file));
    }

    private Path plug(String path, String vendor, String pciClass) throws IOException {
        Path folder = Files.createDirectories(root.resolve("sys/devices").resolve(path));
        Files.writeString(folder.resolve("vendor"), vendor + "\n");
        Files.writeString(folder.resolve("class"), pciClass + "\n");
        Path bus = Files.createDirectories(root.resolve("sys/bus/pci/devices"));
        Files.createSymbolicLink(bus.resolve(folder.getFileName()), folder);
        return folder;
    }
}
