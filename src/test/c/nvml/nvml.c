/*
 * A stand-in for NVIDIA's library. It is compiled against the real header, so the compiler checks each signature and
 * lays out each struct. It answers from files under the folder GPUS, which berth.StandInGpus describes.
 */
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include "stand-in.h"
#include <nvml.h>

enum { MOST_GPUS = 32, MOST_INSTANCES = 7, MIB = 1 << 20 };

struct nvmlDevice_st {
    char folder[PATH_MAX];
    struct nvmlDevice_st *parent, *instances;
};

static struct nvmlDevice_st gpus[MOST_GPUS], instances[MOST_GPUS][MOST_INSTANCES];
static unsigned int gpu_count;

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        nvmlReturn_t status = (call);                                                                                  \
        if (status != NVML_SUCCESS) return status;                                                                     \
    } while (0)

static nvmlReturn_t fault_in(const char *folder) {
    if (!has(folder, "fault")) return NVML_SUCCESS;
    act_out_fault(folder);
    if (says(folder, "fault", "lost")) return NVML_ERROR_GPU_IS_LOST;
    if (says(folder, "fault", "unknown")) return NVML_ERROR_UNKNOWN;
    if (says(folder, "fault", "denied")) return NVML_ERROR_NO_PERMISSION;
    if (says(folder, "fault", "mismatch")) return NVML_ERROR_LIB_RM_VERSION_MISMATCH;
    return NVML_SUCCESS;
}

static nvmlReturn_t state(nvmlDevice_t device) {
    if (device->parent) TRY(state(device->parent));
    if (!has(device->folder, ".")) return device->parent ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_GPU_IS_LOST;
    return fault_in(device->folder);
}

static nvmlReturn_t text(nvmlDevice_t device, const char *file, char *out, unsigned int size, unsigned int promised) {
    TRY(state(device));
    if (size < promised) return NVML_ERROR_INSUFFICIENT_SIZE;
    return read_text(device->folder, file, out, size) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

static nvmlReturn_t wide(nvmlDevice_t device, const char *file, long double scale, unsigned long long *out) {
    TRY(state(device));
    return read_number(device->folder, file, scale, out) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

static nvmlReturn_t narrow(nvmlDevice_t device, const char *file, long double scale, unsigned int *out) {
    unsigned long long value;
    TRY(wide(device, file, scale, &value));
    *out = value;
    return NVML_SUCCESS;
}

static void note_costly_call(const char *name) {
    FILE *calls = has(GPUS, "costly_calls") ? open_file(GPUS, "costly_calls", "a") : NULL;
    if (!calls) return;
    fprintf(calls, "%s\n", name);
    fclose(calls);
}

nvmlReturn_t nvmlInit_v2(void) {
    static bool listed;
    if (has(GPUS, "chatter")) dprintf(STDOUT_FILENO, "a library may print\n");
    TRY(fault_in(GPUS));
    for (int n = 0; n < MOST_GPUS && !listed; n++) {
        nvmlDevice_t gpu = &gpus[gpu_count];
        snprintf(gpu->folder, sizeof gpu->folder, "%s/%d", GPUS, n);
        if (!has(gpu->folder, ".")) continue;
        gpu->instances = instances[gpu_count++];
        for (int i = 0; i < MOST_INSTANCES; i++) {
            snprintf(gpu->instances[i].folder, sizeof gpu->folder, "%s/%d/mig/%d", GPUS, n, i);
            gpu->instances[i].parent = gpu;
        }
    }
    listed = true;
    return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t status) {
    if (status == NVML_ERROR_LIB_RM_VERSION_MISMATCH) return "version mismatch";
    return status == NVML_ERROR_GPU_IS_LOST ? "GPU is lost" : "some error";
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned int size) {
    if (size < NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE) return NVML_ERROR_INSUFFICIENT_SIZE;
    return read_text(GPUS, "driver", version, size) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int *version) {
    *version = 12040;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned int *count) {
    *count = gpu_count;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned int index, nvmlDevice_t *device) {
    if (index >= gpu_count) return NVML_ERROR_INVALID_ARGUMENT;
    TRY(state(&gpus[index]));
    *device = &gpus[index];
    return NVML_SUCCESS;
}

#define TEXT(function, file, promised)                                                                                 \
    nvmlReturn_t nvmlDeviceGet##function(nvmlDevice_t device, char *out, unsigned int size) {                          \
        return text(device, file, out, size, promised);                                                                \
    }

#define NUMBER(function, type, file, scale)                                                                            \
    nvmlReturn_t nvmlDeviceGet##function(nvmlDevice_t device, type *out) {                                             \
        unsigned long long value;                                                                                      \
        TRY(wide(device, file, scale, &value));                                                                        \
        *out = value;                                                                                                  \
        return NVML_SUCCESS;                                                                                           \
    }

TEXT(UUID, "uuid", NVML_DEVICE_UUID_V2_BUFFER_SIZE)
TEXT(Name, "name", NVML_DEVICE_NAME_V2_BUFFER_SIZE)
TEXT(Serial, "serial", NVML_DEVICE_SERIAL_BUFFER_SIZE)
TEXT(VbiosVersion, "vbios", NVML_DEVICE_VBIOS_VERSION_BUFFER_SIZE)
TEXT(BoardPartNumber, "part_number", NVML_DEVICE_PART_NUMBER_BUFFER_SIZE)
NUMBER(MinorNumber, unsigned int, "minor", 1)
NUMBER(PowerUsage, unsigned int, "power", 1000)
NUMBER(EnforcedPowerLimit, unsigned int, "power_cap", 1000)
NUMBER(PowerManagementDefaultLimit, unsigned int, "power_default", 1000)
NUMBER(CurrPcieLinkWidth, unsigned int, "pcie_width", 1)
NUMBER(MaxPcieLinkWidth, unsigned int, "pcie_full_width", 1)
NUMBER(MaxPcieLinkGeneration, unsigned int, "pcie_generation", 1)
NUMBER(GpuInstanceId, unsigned int, "gpu_instance", 1)
NUMBER(ComputeInstanceId, unsigned int, "compute_instance", 1)
NUMBER(ComputeMode, nvmlComputeMode_t, "compute_mode", 1)
NUMBER(PersistenceMode, nvmlEnableState_t, "persistence", 1)

/* Only busId is filled, so a wrong offset finds nothing. */
static void put_address(const char *address, nvmlPciInfo_t *pci) {
    unsigned int domain = 0, bus = 0, slot = 0;
    sscanf(address, "%x:%x:%x", &domain, &bus, &slot);
    memset(pci, 0, sizeof *pci);
    snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, domain, bus, slot);
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
    char address[32];
    TRY(text(device, "bus_id", address, sizeof address, 0));
    put_address(address, pci);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
    char version[16];
    TRY(text(device, "capability", version, sizeof version, 0));
    return sscanf(version, "%d.%d", major, minor) == 2 ? NVML_SUCCESS : NVML_ERROR_UNKNOWN;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    TRY(state(device));
    if (has(device->folder, "mig")) return NVML_ERROR_NO_PERMISSION;
    TRY(wide(device, "memory_total", MIB, &memory->total));
    TRY(wide(device, "memory_used", MIB, &memory->used));
    memory->used += 500 * MIB;
    memory->free = memory->total - memory->used;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    TRY(narrow(device, "utilisation", 1, &rates->gpu));
    rates->memory = rates->gpu / 2;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetEncoderUtilization(nvmlDevice_t device, unsigned int *percent, unsigned int *period) {
    *period = 100000;
    return narrow(device, "encoder", 1, percent);
}

nvmlReturn_t nvmlDeviceGetDecoderUtilization(nvmlDevice_t device, unsigned int *percent, unsigned int *period) {
    *period = 100000;
    return narrow(device, "decoder", 1, percent);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *energy) {
    note_costly_call("energy");
    return wide(device, "energy", 1000, energy);
}

nvmlReturn_t nvmlDeviceGetPcieThroughput(nvmlDevice_t device, nvmlPcieUtilCounter_t way, unsigned int *rate) {
    note_costly_call("pcie");
    return narrow(device, way == NVML_PCIE_UTIL_RX_BYTES ? "pcie_received" : "pcie_sent", 1, rate);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimitConstraints(nvmlDevice_t device, unsigned int *low, unsigned int *high) {
    *low = 100000;
    return narrow(device, "power_default", 1000, high);
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t kind,
                                               unsigned int *degrees) {
    if (kind != NVML_TEMPERATURE_THRESHOLD_SLOWDOWN) return NVML_ERROR_NOT_SUPPORTED;
    return narrow(device, "temperature_limit", 1, degrees);
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned int *megahertz) {
    if (clock == NVML_CLOCK_VIDEO) return narrow(device, "video_frequency", 1, megahertz);
    return clock == NVML_CLOCK_SM ? narrow(device, "frequency", 1, megahertz) : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned int *megahertz) {
    if (clock == NVML_CLOCK_MEM) return narrow(device, "top_memory_frequency", 1, megahertz);
    return clock == NVML_CLOCK_SM ? narrow(device, "top_frequency", 1, megahertz) : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetEccMode(nvmlDevice_t device, nvmlEnableState_t *current, nvmlEnableState_t *pending) {
    *current = has(device->folder, "ecc_uncorrected") ? NVML_FEATURE_ENABLED : NVML_FEATURE_DISABLED;
    *pending = NVML_FEATURE_DISABLED;
    return state(device);
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type, nvmlEccCounterType_t since,
                                         unsigned long long *count) {
    if (since != NVML_VOLATILE_ECC) return NVML_ERROR_NOT_SUPPORTED;
    return wide(device, type == NVML_MEMORY_ERROR_TYPE_CORRECTED ? "ecc_corrected" : "ecc_uncorrected", 1, count);
}

nvmlReturn_t nvmlDeviceGetMemoryErrorCounter(nvmlDevice_t device, nvmlMemoryErrorType_t type,
                                             nvmlEccCounterType_t since, nvmlMemoryLocation_t where,
                                             unsigned long long *count) {
    if (since != NVML_VOLATILE_ECC || where != NVML_MEMORY_LOCATION_SRAM) return NVML_ERROR_NOT_SUPPORTED;
    return wide(device, type == NVML_MEMORY_ERROR_TYPE_CORRECTED ? "sram_corrected" : "sram_uncorrected", 1, count);
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned int *corrected, unsigned int *uncorrected,
                                       unsigned int *pending, unsigned int *failed) {
    char rows[64];
    TRY(text(device, "remapped_rows", rows, sizeof rows, 0));
    sscanf(rows, "%u %u %u %u", corrected, uncorrected, pending, failed);
    return NVML_SUCCESS;
}

static nvmlReturn_t field(nvmlDevice_t device, nvmlFieldValue_t *field) {
    /* A narrow value leaves the rest of the union as it was. */
    field->value.ullVal = 0xdeadbeef00000000;
    field->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
    if (field->fieldId == NVML_FI_DEV_MEMORY_TEMP) return narrow(device, "memory_temperature", 1, &field->value.uiVal);
    if (field->fieldId == NVML_FI_DEV_GET_GPU_RECOVERY_ACTION)
        return narrow(device, "recovery", 1, &field->value.uiVal);
    field->valueType = NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
    if (field->scopeId != UINT_MAX) return NVML_ERROR_NOT_SUPPORTED;
    if (field->fieldId == NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_TX)
        return wide(device, "nvlink_sent", 1, &field->value.ullVal);
    if (field->fieldId == NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_RX)
        return wide(device, "nvlink_received", 1, &field->value.ullVal);
    return NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *fields) {
    TRY(state(device));
    for (int i = 0; i < count; i++) {
        fields[i].timestamp = microseconds(GPUS);
        fields[i].nvmlReturn = field(device, &fields[i]);
    }
    return NVML_SUCCESS;
}

static nvmlReturn_t link_end(nvmlDevice_t device, unsigned int link, char *end) {
    TRY(state(device));
    if (link >= NVML_NVLINK_MAX_LINKS) return NVML_ERROR_INVALID_ARGUMENT;
    return read_line(device->folder, "nvlinks", link, end) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned int link, nvmlEnableState_t *active) {
    char end[LINE];
    TRY(link_end(device, link, end));
    *active = strstr(end, "down") ? NVML_FEATURE_DISABLED : NVML_FEATURE_ENABLED;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t device, unsigned int link,
                                                 nvmlIntNvLinkDeviceType_t *type) {
    char end[LINE];
    TRY(link_end(device, link, end));
    *type = strstr(end, "switch") ? NVML_NVLINK_DEVICE_TYPE_SWITCH : NVML_NVLINK_DEVICE_TYPE_GPU;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo_v2(nvmlDevice_t device, unsigned int link, nvmlPciInfo_t *pci) {
    char end[LINE];
    TRY(link_end(device, link, end));
    put_address(end, pci);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned int *current, unsigned int *pending) {
    *current = has(device->folder, "mig") ? NVML_DEVICE_MIG_ENABLE : NVML_DEVICE_MIG_DISABLE;
    *pending = NVML_DEVICE_MIG_ENABLE;
    return state(device);
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, unsigned int *count) {
    *count = MOST_INSTANCES;
    return state(device);
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned int index, nvmlDevice_t *instance) {
    if (index >= MOST_INSTANCES || !has(device->instances[index].folder, ".")) return NVML_ERROR_NOT_FOUND;
    *instance = &device->instances[index];
    return state(*instance);
}

nvmlReturn_t nvmlDeviceGetAttributes_v2(nvmlDevice_t device, nvmlDeviceAttributes_t *attributes) {
    memset(attributes, 0, sizeof *attributes);
    TRY(narrow(device, "slices", 1, &attributes->gpuInstanceSliceCount));
    attributes->computeInstanceSliceCount = attributes->gpuInstanceSliceCount;
    attributes->multiprocessorCount = 14 * attributes->gpuInstanceSliceCount;
    return wide(device, "memory_total", 1, &attributes->memorySizeMB);
}

/* Every version of an entry starts as the first does. */
static nvmlReturn_t processes(nvmlDevice_t device, const char *file, unsigned int *count, void *out, size_t size) {
    TRY(state(device));
    if (has(device->folder, "mig")) return NVML_ERROR_NO_PERMISSION;
    if (!has(device->folder, file)) return NVML_ERROR_NOT_SUPPORTED;
    unsigned int room = *count;
    char line[LINE];
    *count = 0;
    for (int n = 0; read_line(device->folder, file, n, line); n++) {
        nvmlProcessInfo_v1_t entry;
        int found = sscanf(line, "%u %llu", &entry.pid, &entry.usedGpuMemory);
        if (found < 1) continue;
        entry.usedGpuMemory = found == 2 ? entry.usedGpuMemory * MIB : (unsigned long long)NVML_VALUE_NOT_AVAILABLE;
        if (*count < room) memcpy(memset((char *)out + *count * size, 0xff, size), &entry, sizeof entry);
        ++*count;
    }
    return *count > room ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;
}

#define PROCESSES(version, type, size)                                                                                 \
    nvmlReturn_t nvmlDeviceGetComputeRunningProcesses##version(nvmlDevice_t device, unsigned int *count, type *out) {  \
        return processes(device, "processes", count, out, size);                                                       \
    }                                                                                                                  \
    nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses##version(nvmlDevice_t device, unsigned int *count, type *out) { \
        return processes(device, "graphics_processes", count, out, size);                                              \
    }                                                                                                                  \
    nvmlReturn_t nvmlDeviceGetMPSComputeRunningProcesses##version(nvmlDevice_t device, unsigned int *count,            \
                                                                  type *out) {                                         \
        return processes(device, "mps_processes", count, out, size);                                                   \
    }

/* With OLDEST or NEWEST, each call that has several versions is there in only that one. */
#ifndef NEWEST
PROCESSES(, nvmlProcessInfo_v1_t, sizeof *out)
NUMBER(CurrentClocksThrottleReasons, unsigned long long, "throttle", 1)

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned int *degrees) {
    return sensor == NVML_TEMPERATURE_GPU ? narrow(device, "temperature", 1, degrees) : NVML_ERROR_INVALID_ARGUMENT;
}
#endif

#if !defined OLDEST && !defined NEWEST
PROCESSES(_v2, nvmlProcessInfo_v2_t, sizeof *out)
#endif

#ifndef OLDEST
/* Drivers 535.43 to 535.86 add a field to each entry. */
PROCESSES(_v3, nvmlProcessInfo_t, sizeof *out + (says(GPUS, "driver", "535.54.03") ? 8 : 0))
NUMBER(CurrentClocksEventReasons, unsigned long long, "throttle", 1)

nvmlReturn_t nvmlDeviceGetTemperatureV(nvmlDevice_t device, nvmlTemperature_t *temperature) {
    if (temperature->version != nvmlTemperature_v1) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
    if (temperature->sensorType != NVML_TEMPERATURE_GPU) return NVML_ERROR_INVALID_ARGUMENT;
    return narrow(device, "temperature", 1, (unsigned int *)&temperature->temperature);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
    if (memory->version != nvmlMemory_v2) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
    nvmlMemory_t old;
    TRY(nvmlDeviceGetMemoryInfo(device, &old));
    *memory = (nvmlMemory_v2_t){nvmlMemory_v2, old.total, 500 * MIB, old.free, old.used - 500 * MIB};
    return NVML_SUCCESS;
}
#endif
