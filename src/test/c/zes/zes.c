/*
 * Stands in for Level Zero's loader and driver. Card N is the folder CARDS/N, whose files berth.device.intel.StandIn
 * describes. With -DOLD_LOADER it has no zesInit, and with -DOLD_DRIVER that call is unsupported.
 */
#include "../nvml/stand-in.h"
#include <level_zero/zes_api.h>

enum { MOST_CARDS = 16, MOST_PARTS = 32, MOST_WORDS = 9, MIB = 1 << 20 };
enum kind { ENGINES, POWER, MEMORY, CLOCKS, TEMPERATURES, ERRORS, PORTS, PCIE, KINDS };
static const char *const FILES[] = {"engines", "power", "memory", "clocks", "temperatures", "errors", "ports", "pcie"};

/* One line of a file. A second passes for its counters each time that they are read. */
struct part {
    struct card *card;
    enum kind kind;
    int line;
    uint64_t seconds;
};

static struct card {
    char folder[PATH_MAX];
    struct part parts[KINDS][MOST_PARTS];
} cards[MOST_CARDS];

static uint32_t card_count;
static enum { STOPPED, BY_SYSMAN, BY_RUNTIME } started;

/* Tests write the header's names, so that its numbers are what the binding meets. */
#define NAME(constant)                                                                                                 \
    { #constant, ZES_##constant }
static const struct {
    const char *name;
    uint64_t value;
} NAMES[] = {
    NAME(ENGINE_GROUP_ALL),
    NAME(ENGINE_GROUP_COMPUTE_ALL),
    NAME(ENGINE_GROUP_MEDIA_ALL),
    NAME(ENGINE_GROUP_COPY_ALL),
    NAME(ENGINE_GROUP_RENDER_ALL),
    NAME(ENGINE_GROUP_3D_ALL),
    NAME(ENGINE_GROUP_COMPUTE_SINGLE),
    NAME(ENGINE_GROUP_RENDER_SINGLE),
    NAME(ENGINE_GROUP_MEDIA_DECODE_SINGLE),
    NAME(ENGINE_GROUP_MEDIA_ENCODE_SINGLE),
    NAME(ENGINE_GROUP_COPY_SINGLE),
    NAME(ENGINE_GROUP_MEDIA_ENHANCEMENT_SINGLE),
    NAME(ENGINE_GROUP_3D_SINGLE),
    NAME(ENGINE_TYPE_FLAG_COMPUTE),
    NAME(ENGINE_TYPE_FLAG_3D),
    NAME(ENGINE_TYPE_FLAG_MEDIA),
    NAME(ENGINE_TYPE_FLAG_DMA),
    NAME(ENGINE_TYPE_FLAG_RENDER),
    NAME(POWER_DOMAIN_CARD),
    NAME(POWER_DOMAIN_PACKAGE),
    NAME(POWER_DOMAIN_STACK),
    NAME(MEM_LOC_DEVICE),
    NAME(MEM_LOC_SYSTEM),
    NAME(MEM_HEALTH_OK),
    NAME(MEM_HEALTH_DEGRADED),
    NAME(MEM_HEALTH_CRITICAL),
    NAME(MEM_HEALTH_REPLACE),
    NAME(FREQ_DOMAIN_GPU),
    NAME(FREQ_DOMAIN_MEMORY),
    NAME(FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP),
    NAME(FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT),
    NAME(FREQ_THROTTLE_REASON_FLAG_PSU_ALERT),
    NAME(FREQ_THROTTLE_REASON_FLAG_SW_RANGE),
    NAME(FREQ_THROTTLE_REASON_FLAG_HW_RANGE),
    NAME(TEMP_SENSORS_GLOBAL),
    NAME(TEMP_SENSORS_GPU),
    NAME(TEMP_SENSORS_MEMORY),
    NAME(TEMP_SENSORS_GPU_MIN),
    NAME(RAS_ERROR_TYPE_CORRECTABLE),
    NAME(RAS_ERROR_TYPE_UNCORRECTABLE),
    NAME(FABRIC_PORT_STATUS_HEALTHY),
    NAME(FABRIC_PORT_STATUS_DEGRADED),
    NAME(FABRIC_PORT_STATUS_FAILED),
    NAME(RESET_REASON_FLAG_WEDGED),
    NAME(RESET_REASON_FLAG_REPAIR),
};

#define REFUSE_IF(condition, status)                                                                                   \
    if (condition) return ZE_RESULT_ERROR_##status
#define EXPECT(structure, type) REFUSE_IF((structure)->stype != ZES_STRUCTURE_TYPE_##type, INVALID_ARGUMENT)
#define NEED_ROOT REFUSE_IF(has(CARDS, "unprivileged"), INSUFFICIENT_PERMISSIONS)
#define CARD(handle)                                                                                                   \
    struct card *card = (struct card *)(handle);                                                                       \
    act_out_fault(card->folder)
#define NOT_LOST REFUSE_IF(says(card->folder, "fault", "lost"), DEVICE_LOST)
#define PART(handle)                                                                                                   \
    struct part *part = (struct part *)(handle);                                                                       \
    uint64_t word[MOST_WORDS] = {0};                                                                                   \
    REFUSE_IF(!read_words(part->card, FILES[part->kind], part->line, word), UNSUPPORTED_FEATURE)
#define PLACE(properties)                                                                                              \
    (properties)->onSubdevice = (int64_t)word[0] >= 0;                                                                 \
    (properties)->subdeviceId = (properties)->onSubdevice ? word[0] : 0

static uint64_t value_of(const char *text) {
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strcmp(text, NAMES[i].name) == 0) return NAMES[i].value;
    }
    char *end;
    uint64_t value = strtoull(text, &end, 0);
    if (*end) abort();
    return value;
}

/* Flags are joined by "|". */
static bool read_words(struct card *card, const char *file, int number, uint64_t word[MOST_WORDS]) {
    char line[LINE], *rest = line, *text, *flag;
    if (!read_line(card->folder, file, number, line) || !*line) return false;
    for (int i = 0; i < MOST_WORDS && (text = strsep(&rest, " ")); i++) {
        for (word[i] = 0; (flag = strsep(&text, "|"));) word[i] |= value_of(flag);
    }
    return true;
}

static uint64_t number(struct card *card, const char *file) {
    uint64_t word[MOST_WORDS] = {0};
    read_words(card, file, 0, word);
    return word[0];
}

static void text(struct card *card, const char *file, char *out, size_t size) {
    if (!read_text(card->folder, file, out, size)) strcpy(out, "unknown");
}

static uint64_t tick(struct part *part) {
    if (!has(part->card->folder, "frozen")) part->seconds++;
    return part->seconds * 1000000;
}

static ze_result_t start(int way) {
    act_out_fault(CARDS);
    REFUSE_IF(says(CARDS, "fault", "no-driver") || started != STOPPED, UNINITIALIZED);
    started = way;
    for (; card_count < MOST_CARDS; card_count++) {
        snprintf(cards[card_count].folder, PATH_MAX, "%s/%u", CARDS, card_count);
        if (!has(cards[card_count].folder, "name")) break;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t hand_out(void *first, size_t size, uint32_t available, uint32_t *count, void *handles) {
    if (*count == 0 || *count > available) *count = available;
    for (uint32_t i = 0; handles && i < *count; i++) ((void **)handles)[i] = (char *)first + i * size;
    return ZE_RESULT_SUCCESS;
}

static bool exported(const char *name, const char *value) {
    return getenv(name) && strcmp(getenv(name), value) == 0;
}

ze_result_t zeInit(ze_init_flags_t flags) {
    REFUSE_IF(flags != ZE_INIT_FLAG_GPU_ONLY, INVALID_ENUMERATION);
    REFUSE_IF(!exported("ZES_ENABLE_SYSMAN", "1") || !exported("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE"), UNKNOWN);
    return start(BY_RUNTIME);
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
    REFUSE_IF(started != BY_RUNTIME, UNINITIALIZED);
    return hand_out(&started, 0, 1, count, drivers);
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices) {
    REFUSE_IF(started != BY_RUNTIME || (void *)driver != &started, UNINITIALIZED);
    return hand_out(cards, sizeof *cards, card_count, count, devices);
}

#ifndef OLD_LOADER
/* These three came with Level Zero 1.5, so an older header does not declare them. */
ze_result_t zesInit(uint32_t flags) {
    REFUSE_IF(flags != 0, INVALID_ENUMERATION);
#ifdef OLD_DRIVER
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
#endif
    return start(BY_SYSMAN);
}

ze_result_t zesDriverGet(uint32_t *count, zes_driver_handle_t *drivers) {
    REFUSE_IF(started != BY_SYSMAN, UNINITIALIZED);
    return hand_out(&started, 0, 1, count, drivers);
}

ze_result_t zesDeviceGet(zes_driver_handle_t driver, uint32_t *count, zes_device_handle_t *devices) {
    REFUSE_IF(started != BY_SYSMAN || (void *)driver != &started, UNINITIALIZED);
    return hand_out(cards, sizeof *cards, card_count, count, devices);
}
#endif

ze_result_t zesDeviceGetProperties(zes_device_handle_t device, zes_device_properties_t *out) {
    CARD(device);
    NOT_LOST;
    EXPECT(out, DEVICE_PROPERTIES);
    REFUSE_IF(out->core.stype != ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, INVALID_ARGUMENT);
    out->core.type = has(card->folder, "npu") ? ZE_DEVICE_TYPE_VPU : ZE_DEVICE_TYPE_GPU;
    out->core.deviceId = number(card, "product");
    out->core.flags =
        ZE_DEVICE_PROPERTY_FLAG_ECC | (has(card->folder, "integrated") ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : 0);
    out->core.coreClockRate = 1550;
    out->core.numThreadsPerEU = 8;
    out->core.physicalEUSimdWidth = 16;
    out->core.numEUsPerSubslice = 4;
    out->core.numSubslicesPerSlice = 56;
    out->core.numSlices = 2;
    out->numSubdevices = number(card, "tiles");
    uint64_t chip = number(card, "chip");
    uint16_t made_up[] = {0x8086, out->core.deviceId, 0x2f, 0, card - cards, 0, 0, 0};
    if (chip)
        memcpy(out->core.uuid.id, &chip, sizeof chip);
    else
        memcpy(out->core.uuid.id, made_up, sizeof made_up);
    text(card, "name", out->core.name, sizeof out->core.name);
    text(card, "serial", out->serialNumber, sizeof out->serialNumber);
    text(card, "board", out->boardNumber, sizeof out->boardNumber);
    strcpy(out->driverVersion, "I915_24.1.11");
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceGetState(zes_device_handle_t device, zes_device_state_t *out) {
    CARD(device);
    NOT_LOST;
    EXPECT(out, DEVICE_STATE);
    out->reset = number(card, "reset");
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceProcessesGetState(zes_device_handle_t device, uint32_t *count, zes_process_state_t *out) {
    CARD(device);
    REFUSE_IF(!has(card->folder, "processes"), UNSUPPORTED_FEATURE);
    uint32_t room = *count;
    uint64_t word[MOST_WORDS];
    for (*count = 0; read_words(card, "processes", *count, word); ++*count) {
        if (*count >= room) continue;
        EXPECT(&out[*count], PROCESS_STATE);
        out[*count].processId = word[0];
        out[*count].memSize = word[1] * MIB;
        out[*count].engines = word[2];
    }
    return room > 0 && room < *count ? ZE_RESULT_ERROR_INVALID_SIZE : ZE_RESULT_SUCCESS;
}

ze_result_t zesDevicePciGetProperties(zes_device_handle_t device, zes_pci_properties_t *out) {
    CARD(device);
    EXPECT(out, PCI_PROPERTIES);
    char line[LINE];
    REFUSE_IF(!read_line(card->folder, "bus_id", 0, line), DEVICE_LOST);
    sscanf(line, "%x:%x:%x.%x", &out->address.domain, &out->address.bus, &out->address.device, &out->address.function);
    out->maxSpeed = (zes_pci_speed_t){.gen = 5, .width = 16};
    out->haveBandwidthCounters = has(card->folder, "pcie");
    return ZE_RESULT_SUCCESS;
}

static struct part *part_of(struct card *card, enum kind kind, int line) {
    struct part *part = &card->parts[kind][line];
    *part = (struct part){card, kind, line, part->seconds};
    return part;
}

ze_result_t zesDevicePciGetState(zes_device_handle_t device, zes_pci_state_t *out) {
    PART(part_of((struct card *)device, PCIE, 0));
    EXPECT(out, PCI_STATE);
    out->speed.width = word[0];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDevicePciGetStats(zes_device_handle_t device, zes_pci_stats_t *out) {
    PART(part_of((struct card *)device, PCIE, 0));
    out->timestamp = tick(part);
    out->rxCounter = word[1] * part->seconds;
    out->txCounter = word[2] * part->seconds;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t list_parts(zes_device_handle_t device, enum kind kind, uint32_t *count, void *handles) {
    CARD(device);
    uint64_t word[MOST_WORDS];
    int lines = 0;
    while (lines < MOST_PARTS && read_words(card, FILES[kind], lines, word)) part_of(card, kind, lines++);
    return hand_out(card->parts[kind], sizeof(struct part), lines, count, handles);
}

ze_result_t zesDeviceEnumEngineGroups(zes_device_handle_t device, uint32_t *count, zes_engine_handle_t *out) {
    NEED_ROOT;
    return list_parts(device, ENGINES, count, out);
}

ze_result_t zesEngineGetProperties(zes_engine_handle_t handle, zes_engine_properties_t *out) {
    PART(handle);
    EXPECT(out, ENGINE_PROPERTIES);
    PLACE(out);
    out->type = word[1];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesEngineGetActivity(zes_engine_handle_t handle, zes_engine_stats_t *out) {
    PART(handle);
    out->timestamp = tick(part);
    out->activeTime = word[3] + out->timestamp * word[2] / 100;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumPowerDomains(zes_device_handle_t device, uint32_t *count, zes_pwr_handle_t *out) {
    return list_parts(device, POWER, count, out);
}

ze_result_t zesPowerGetProperties(zes_pwr_handle_t handle, zes_power_properties_t *out) {
    PART(handle);
    EXPECT(out, POWER_PROPERTIES);
    PLACE(out);
    zes_power_ext_properties_t *more = out->pNext;
    if (more) {
        EXPECT(more, POWER_EXT_PROPERTIES);
        EXPECT(more->defaultLimit, POWER_LIMIT_EXT_DESC);
        more->domain = word[1];
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesPowerGetEnergyCounter(zes_pwr_handle_t handle, zes_power_energy_counter_t *out) {
    PART(handle);
    out->timestamp = tick(part);
    out->energy = word[4] + out->timestamp * word[2];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesPowerGetLimits(zes_pwr_handle_t handle, zes_power_sustained_limit_t *sustained,
                              zes_power_burst_limit_t *burst, zes_power_peak_limit_t *peak) {
    PART(handle);
    REFUSE_IF(burst || peak || word[3] == 0, UNSUPPORTED_FEATURE);
    *sustained = (zes_power_sustained_limit_t){.enabled = true, .power = word[3] * 1000, .interval = -1};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumMemoryModules(zes_device_handle_t device, uint32_t *count, zes_mem_handle_t *out) {
    return list_parts(device, MEMORY, count, out);
}

ze_result_t zesMemoryGetProperties(zes_mem_handle_t handle, zes_mem_properties_t *out) {
    PART(handle);
    EXPECT(out, MEM_PROPERTIES);
    PLACE(out);
    out->location = word[1];
    out->physicalSize = number(part->card, "module_size") * MIB;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesMemoryGetState(zes_mem_handle_t handle, zes_mem_state_t *out) {
    PART(handle);
    EXPECT(out, MEM_STATE);
    out->size = word[2] * MIB;
    out->free = (word[2] - word[3]) * MIB;
    out->health = word[4];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesMemoryGetBandwidth(zes_mem_handle_t handle, zes_mem_bandwidth_t *out) {
    PART(handle);
    NEED_ROOT;
    REFUSE_IF(word[7] == 0, UNSUPPORTED_FEATURE);
    out->timestamp = tick(part);
    out->readCounter = word[5] * part->seconds;
    out->writeCounter = word[6] * part->seconds;
    out->maxBandwidth = word[7];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumFrequencyDomains(zes_device_handle_t device, uint32_t *count, zes_freq_handle_t *out) {
    return list_parts(device, CLOCKS, count, out);
}

ze_result_t zesFrequencyGetProperties(zes_freq_handle_t handle, zes_freq_properties_t *out) {
    PART(handle);
    EXPECT(out, FREQ_PROPERTIES);
    PLACE(out);
    out->type = word[1];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesFrequencyGetState(zes_freq_handle_t handle, zes_freq_state_t *out) {
    PART(handle);
    EXPECT(out, FREQ_STATE);
    out->actual = (int64_t)word[2];
    out->throttleReasons = word[3];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumTemperatureSensors(zes_device_handle_t device, uint32_t *count, zes_temp_handle_t *out) {
    return list_parts(device, TEMPERATURES, count, out);
}

ze_result_t zesTemperatureGetProperties(zes_temp_handle_t handle, zes_temp_properties_t *out) {
    PART(handle);
    EXPECT(out, TEMP_PROPERTIES);
    PLACE(out);
    out->type = word[1];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesTemperatureGetState(zes_temp_handle_t handle, double *out) {
    PART(handle);
    NEED_ROOT;
    *out = word[2];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumRasErrorSets(zes_device_handle_t device, uint32_t *count, zes_ras_handle_t *out) {
    NEED_ROOT;
    return list_parts(device, ERRORS, count, out);
}

ze_result_t zesRasGetProperties(zes_ras_handle_t handle, zes_ras_properties_t *out) {
    PART(handle);
    EXPECT(out, RAS_PROPERTIES);
    PLACE(out);
    out->type = word[1];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesRasGetState(zes_ras_handle_t handle, ze_bool_t clear, zes_ras_state_t *out) {
    PART(handle);
    EXPECT(out, RAS_STATE);
    REFUSE_IF(clear, INSUFFICIENT_PERMISSIONS);
    out->category[ZES_RAS_ERROR_CAT_NON_COMPUTE_ERRORS] = word[2];
    out->category[ZES_RAS_ERROR_CAT_CACHE_ERRORS] = word[3];
    out->category[ZES_RAS_ERROR_CAT_COMPUTE_ERRORS] = word[4];
    out->category[ZES_RAS_ERROR_CAT_RESET] = word[5];
    out->category[ZES_RAS_ERROR_CAT_PROGRAMMING_ERRORS] = word[6];
    out->category[ZES_RAS_ERROR_CAT_DRIVER_ERRORS] = word[7];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesDeviceEnumFabricPorts(zes_device_handle_t device, uint32_t *count, zes_fabric_port_handle_t *out) {
    return list_parts(device, PORTS, count, out);
}

static zes_fabric_port_id_t port_id(uint32_t card, uint8_t line) {
    return (zes_fabric_port_id_t){.fabricId = 0x10000 + card, .attachId = line / 2, .portNumber = line % 2 + 1};
}

ze_result_t zesFabricPortGetProperties(zes_fabric_port_handle_t handle, zes_fabric_port_properties_t *out) {
    PART(handle);
    EXPECT(out, FABRIC_PORT_PROPERTIES);
    PLACE(out);
    out->portId = port_id(part->card - cards, part->line);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesFabricPortGetState(zes_fabric_port_handle_t handle, zes_fabric_port_state_t *out) {
    PART(handle);
    EXPECT(out, FABRIC_PORT_STATE);
    out->status = word[1];
    out->remotePortId = port_id(word[2], word[3]);
    out->rxSpeed.width = word[4];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zesFabricPortGetThroughput(zes_fabric_port_handle_t handle, zes_fabric_port_throughput_t *out) {
    PART(handle);
    out->timestamp = tick(part);
    out->rxCounter = word[5] * part->seconds;
    out->txCounter = word[6] * part->seconds;
    return ZE_RESULT_SUCCESS;
}
