/*
 * A stand-in for ROCm SMI. It is compiled against the real header, so the compiler checks each signature and lays out
 * each struct. It answers from files under GPUS/N, in the library's own units; a missing file is unsupported.
 */
#include "../nvml/stand-in.h"
#include <rocm_smi/rocm_smi.h>

static const char *folder(uint32_t index) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%u", GPUS, index);
    return path;
}

static rsmi_status_t number(uint32_t index, const char *file, uint64_t *out) {
    unsigned long long value;
    if (has(folder(index), "lost")) return RSMI_STATUS_FILE_ERROR;
    if (!read_number(folder(index), file, 1, &value)) return RSMI_STATUS_NOT_SUPPORTED;
    *out = value;
    return RSMI_STATUS_SUCCESS;
}

static rsmi_status_t narrow(uint32_t index, const char *file, uint32_t *out) {
    uint64_t value = 0;
    rsmi_status_t status = number(index, file, &value);
    *out = value;
    return status;
}

static rsmi_status_t text(const char *in, const char *file, char *out, size_t size) {
    return read_text(in, file, out, size) ? RSMI_STATUS_SUCCESS : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_init(uint64_t flags) {
    return flags || has(GPUS, "broken") ? RSMI_STATUS_INIT_ERROR : RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_status_string(rsmi_status_t status, const char **words) {
    *words = status == RSMI_STATUS_INIT_ERROR ? "cannot start" : "some error";
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_version_str_get(rsmi_sw_component_t component, char *out, uint32_t size) {
    return component == RSMI_SW_COMP_DRIVER ? text(GPUS, "driver", out, size) : RSMI_STATUS_INVALID_ARGS;
}

rsmi_status_t rsmi_num_monitor_devices(uint32_t *count) {
    for (*count = 0; has(folder(*count), ".");) ++*count;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_pci_id_get(uint32_t index, uint64_t *id) {
    return number(index, "pci_id", id);
}

rsmi_status_t rsmi_dev_unique_id_get(uint32_t index, uint64_t *id) {
    return number(index, "unique_id", id);
}

rsmi_status_t rsmi_dev_name_get(uint32_t index, char *out, size_t size) {
    return text(folder(index), "name", out, size);
}

rsmi_status_t rsmi_dev_serial_number_get(uint32_t index, char *out, uint32_t size) {
    return text(folder(index), "serial", out, size);
}

rsmi_status_t rsmi_dev_vbios_version_get(uint32_t index, char *out, uint32_t size) {
    return text(folder(index), "vbios", out, size);
}

rsmi_status_t rsmi_dev_memory_total_get(uint32_t index, rsmi_memory_type_t type, uint64_t *bytes) {
    return type == RSMI_MEM_TYPE_VRAM ? number(index, "memory_total", bytes) : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_memory_usage_get(uint32_t index, rsmi_memory_type_t type, uint64_t *bytes) {
    return type == RSMI_MEM_TYPE_VRAM ? number(index, "memory_used", bytes) : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_busy_percent_get(uint32_t index, uint32_t *percent) {
    return narrow(index, "busy", percent);
}

rsmi_status_t rsmi_dev_memory_busy_percent_get(uint32_t index, uint32_t *percent) {
    return narrow(index, "memory_busy", percent);
}

rsmi_status_t rsmi_dev_power_ave_get(uint32_t index, uint32_t sensor, uint64_t *microwatts) {
    return sensor == 0 ? number(index, "power_average", microwatts) : RSMI_STATUS_NOT_SUPPORTED;
}

/* Only the header of ROCm 6 and later declares this call. */
#ifndef RSMI_MAX_NUM_XGMI_LINKS
typedef int RSMI_POWER_TYPE;
#endif

rsmi_status_t rsmi_dev_power_get(uint32_t index, uint64_t *microwatts, RSMI_POWER_TYPE *type) {
    *type = 1;
    return number(index, "power_now", microwatts);
}

rsmi_status_t rsmi_dev_power_cap_get(uint32_t index, uint32_t sensor, uint64_t *microwatts) {
    return sensor == 0 ? number(index, "power_cap", microwatts) : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_energy_count_get(uint32_t index, uint64_t *count, float *resolution, uint64_t *timestamp) {
    *resolution = 15.25;
    *timestamp = 1;
    return number(index, "energy", count);
}

rsmi_status_t rsmi_dev_temp_metric_get(uint32_t index, uint32_t sensor, rsmi_temperature_metric_t metric,
                                       int64_t *millidegrees) {
    const char *sensors[] = {
        [RSMI_TEMP_TYPE_EDGE] = "edge", [RSMI_TEMP_TYPE_JUNCTION] = "junction", [RSMI_TEMP_TYPE_MEMORY] = "memory"};
    if (sensor > RSMI_TEMP_TYPE_MEMORY || (metric != RSMI_TEMP_CURRENT && metric != RSMI_TEMP_CRITICAL))
        return RSMI_STATUS_NOT_SUPPORTED;
    char file[LINE];
    snprintf(file, sizeof file, "%s_%s", sensors[sensor], metric == RSMI_TEMP_CURRENT ? "now" : "critical");
    return number(index, file, (uint64_t *)millidegrees);
}

rsmi_status_t rsmi_dev_ecc_count_get(uint32_t index, rsmi_gpu_block_t block, rsmi_error_count_t *count) {
    if (block != RSMI_GPU_BLOCK_UMC && block != RSMI_GPU_BLOCK_GFX) return RSMI_STATUS_NOT_SUPPORTED;
    bool memory = block == RSMI_GPU_BLOCK_UMC;
    number(index, memory ? "umc_corrected" : "gfx_corrected", &count->correctable_err);
    return number(index, memory ? "umc_uncorrected" : "gfx_uncorrected", &count->uncorrectable_err);
}

rsmi_status_t rsmi_topo_get_link_type(uint32_t from, uint32_t to, uint64_t *hops, RSMI_IO_LINK_TYPE *type) {
    char file[LINE];
    snprintf(file, sizeof file, "xgmi_hops_to_%u", to);
    *hops = 1;
    *type = number(from, file, hops) == RSMI_STATUS_SUCCESS ? RSMI_IOLINK_TYPE_XGMI : RSMI_IOLINK_TYPE_PCIEXPRESS;
    return RSMI_STATUS_SUCCESS;
}
