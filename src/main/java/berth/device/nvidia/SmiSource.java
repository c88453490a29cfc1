package berth.device.nvidia;

import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.Reading;
import berth.device.Tool;
import berth.model.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lists and reads GPUs through nvidia-smi. Its CSV is quick and gives most readings. Its XML is slow, so it is renewed
 * only now and then, unless a reading that it alone has is needed.
 */
final class SmiSource implements Source {
    private static final Duration REPORT_LIFE = Duration.ofMinutes(1);
    private static final Set<Metric> ONLY_IN_REPORT =
            Set.of(Metric.PCIE_READ, Metric.PCIE_WRITE, Metric.ENCODER_ENGINES, Metric.DECODER_ENGINES);
    private static final int DRIVER_NOT_LOADED = 9;

    private final Tool smi;
    private final List<Gpu> gpus = new ArrayList<>();
    private Map<String, SmiReport> reports = Map.of();
    private long reportedAt;

    SmiSource(Tool smi) {
        this.smi = smi;
    }

    @Override
    public String name() {
        return smi.name();
    }

    @Override
    public Listing list() throws Failure {
        try {
            Tool.Output output = smi.run("-L");
            // A complaint on standard error has no place among the GPUs, so it puts all their numbers in doubt.
            List<SmiList.Line> lines = SmiList.parse(output.err() + "\n" + output.out());
            if (lines.isEmpty()) {
                throw new Failure(smi.says(output.complaint()), output.status() == DRIVER_NOT_LOADED);
            }
            return describe(lines);
        } catch (Tool.Failure failure) {
            throw new Failure(failure.getMessage(), false);
        }
    }

    private Listing describe(List<SmiList.Line> lines) throws Tool.Failure {
        List<SmiList.Entry> entries = lines.stream()
                .filter(SmiList.Entry.class::isInstance)
                .map(SmiList.Entry.class::cast)
                .toList();
        if (entries.isEmpty()) {
            return new Listing(null, lines.stream().map(SmiSource::unusable).toList());
        }
        List<String> uuids = entries.stream().map(SmiList.Entry::uuid).toList();
        Xml log = report(uuids);
        List<SmiQuery> capabilities = query(SmiQuery.CAPABILITIES, uuids);
        String matrix = smi.run("topo", "-m").out();
        var slots = new ArrayList<Slot>();
        for (SmiList.Line line : lines) {
            Optional<Gpu> gpu = line instanceof SmiList.Entry entry
                    ? Optional.ofNullable(reports.get(entry.uuid()))
                            .flatMap(report -> report.describe(
                                    entry,
                                    row(capabilities, entry.uuid())
                                            .flatMap(SmiQuery::capability)
                                            .orElse(null),
                                    nvlinks(matrix, entry, entries),
                                    log.text("cuda_version")))
                    : Optional.empty();
            gpu.ifPresent(gpus::add);
            slots.add(gpu.isPresent() ? gpu.get() : unusable(line));
        }
        return new Listing(log.text("driver_version").orElse(null), slots);
    }

    private static Slot unusable(SmiList.Line line) {
        return switch (line) {
            case SmiList.NoHandle(String cause) when cause.contains("Permission") -> new Slot.Denied();
            case SmiList.NoHandle(String cause) ->
                new Slot.Unreadable(Conditions.silent("nvidia-smi says \"" + Text.printable(cause) + "\""));
            case SmiList.Entry _ -> new Slot.Unreadable(Conditions.silent("nvidia-smi has no report of it"));
        };
    }

    private Map<String, Integer> nvlinks(String matrix, SmiList.Entry from, List<SmiList.Entry> all) {
        var links = new HashMap<String, Integer>();
        for (SmiList.Entry to : all) {
            Optional.ofNullable(reports.get(to.uuid()))
                    .flatMap(SmiReport::busId)
                    .ifPresent(busId -> links.put(busId, SmiList.nvlinks(matrix, from.index(), to.index())));
        }
        return links;
    }

    @Override
    public Map<String, Reading> read(Set<Metric> wanted) {
        var readings = new HashMap<String, Reading>();
        String silence = "nvidia-smi cannot read it";
        try {
            readInto(readings, wanted);
        } catch (Tool.Failure failure) {
            silence = failure.getMessage();
        }
        for (Gpu gpu : gpus) {
            readings.putIfAbsent(gpu.uuid(), Reading.faulty(gpu.uuid(), Conditions.silent(silence)));
            gpu.instancesOrNone().forEach(part -> readings.putIfAbsent(part.uuid(), Reading.of(part.uuid(), Map.of())));
        }
        return readings;
    }

    private void readInto(Map<String, Reading> readings, Set<Metric> wanted) throws Tool.Failure {
        List<SmiQuery> rows = rows();
        List<Gpu> answering =
                gpus.stream().filter(gpu -> row(rows, gpu.uuid()).isPresent()).toList();
        if (answering.isEmpty()) {
            return;
        }
        List<String> uuids = answering.stream().map(Gpu::uuid).toList();
        boolean renewed = isReportDue(wanted) && renewReport(uuids);
        Tool.Output listed = smi.run(SmiQuery.CLIENTS, SmiQuery.CSV, "-i", String.join(",", uuids));
        List<SmiQuery> clients = SmiQuery.parse(listed.out());
        for (Gpu gpu : answering) {
            SmiQuery row = row(rows, gpu.uuid()).orElseThrow();
            Reading quick = Reading.of(gpu.uuid(), row.values())
                    .withFaults(row.fault().stream().toList())
                    .withClientsKnown(listed.status() == 0)
                    .withClients(clients.stream()
                            .filter(client -> client.isOf(gpu.uuid()))
                            .flatMap(client -> client.client().stream())
                            .toList());
            SmiReport report = reports.get(gpu.uuid());
            readings.put(gpu.uuid(), report == null ? quick : complete(quick, report, renewed));
            if (report != null && renewed) {
                gpu.instancesOrNone().forEach(instance -> readings.put(instance.uuid(), report.read(instance)));
            }
        }
    }

    /** With some drivers one lost GPU fails the query for all, so each that has no row is asked alone. */
    private List<SmiQuery> rows() throws Tool.Failure {
        var rows = new ArrayList<>(
                query(SmiQuery.READINGS, gpus.stream().map(Gpu::uuid).toList()));
        for (Gpu gpu : gpus) {
            if (gpus.size() > 1 && row(rows, gpu.uuid()).isEmpty()) {
                rows.addAll(query(SmiQuery.READINGS, List.of(gpu.uuid())));
            }
        }
        return rows;
    }

    private static Reading complete(Reading quick, SmiReport report, boolean isFresh) {
        var values = new MetricValues(new HashMap<>(quick.values()));
        values.put(Metric.TEMPERATURE_LIMIT, report.temperatureLimit());
        if (isFresh) {
            values.map().putAll(report.values());
        }
        // Only the report has display servers, which are long-lived.
        Stream<Reading.Client> drawing =
                report.clients().stream().filter(client -> client.engines().equals(List.of("graphics")));
        return quick.withValues(values.map())
                .withClients(Stream.concat(quick.clients().stream(), drawing).toList())
                .withFaults(Stream.concat(quick.faults().stream(), report.faults().stream())
                        .distinct()
                        .toList());
    }

    private boolean isReportDue(Set<Metric> wanted) {
        return System.nanoTime() - reportedAt > REPORT_LIFE.toNanos()
                || !Collections.disjoint(wanted, ONLY_IN_REPORT)
                || gpus.stream().anyMatch(gpu -> gpu.instances() != null);
    }

    private boolean renewReport(List<String> uuids) {
        try {
            report(uuids);
            return true;
        } catch (Tool.Failure failure) {
            // The GPUs have just answered the query, so this is no fault of theirs.
            return false;
        }
    }

    private Xml report(List<String> uuids) throws Tool.Failure {
        Xml log = Xml.parse(smi.run("-q", "-x", "-i", String.join(",", uuids)).out());
        reports = SmiReport.of(log);
        reportedAt = System.nanoTime();
        return log;
    }

    private List<SmiQuery> query(String fields, List<String> uuids) throws Tool.Failure {
        return SmiQuery.parse(
                smi.run(fields, SmiQuery.CSV, "-i", String.join(",", uuids)).out());
    }

    private static Optional<SmiQuery> row(List<SmiQuery> rows, String uuid) {
        return rows.stream().filter(row -> row.isOf(uuid)).findFirst();
    }
}
