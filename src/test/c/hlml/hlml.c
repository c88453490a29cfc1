/*
 * Stands in for HLML. Card N is the folder CARDS/N, whose files berth.device.gaudi.StandIn describes. With -DOLD it
 * lacks the call for the power limit.
 *
 * No package has HLML's header, so the types are declared here. Where you have it, "cc -include hlml.h" checks these
 * functions against it instead.
 */
#include "../nvml/stand-in.h"
#include <stdint.h>

#ifndef __HLML_H__
typedef unsigned hlml_return_t, hlml_clock_type_t, hlml_temperature_sensors_t, hlml_temperature_thresholds_t,
    hlml_memory_error_type_t, hlml_ecc_counter_type_t, hlml_enable_state_t;
typedef void *hlml_device_t;
typedef struct {
    unsigned long long free, total, used;
} hlml_memory_t;
/* These two are as long as in recent releases. */
typedef struct {
    unsigned aip, memory;
} hlml_utilization_t;
typedef struct {
    unsigned bus;
    char bus_id[15], rest[65];
} hlml_pci_info_t;
enum {
    HLML_ERROR_INVALID_ARGUMENT = 2,
    HLML_ERROR_NOT_SUPPORTED = 3,
    HLML_ERROR_DRIVER_NOT_LOADED = 9,
    HLML_ERROR_AIP_IS_LOST = 15
};
enum {
    HLML_CLOCK_SOC = 0,
    HLML_TEMPERATURE_ON_AIP = 0,
    HLML_TEMPERATURE_THRESHOLD_SLOWDOWN = 1,
    HLML_MEMORY_ERROR_TYPE_UNCORRECTED = 1,
    HLML_VOLATILE_ECC = 0
};
#endif

enum { MOST_CARDS = 16, MIB = 1 << 20 };
static char cards[MOST_CARDS][PATH_MAX];
static unsigned card_count;

static hlml_return_t wide(const char *card, const char *file, long double scale, unsigned long long *out) {
    act_out_fault(card);
    if (says(card, "fault", "lost")) return HLML_ERROR_AIP_IS_LOST;
    return read_number(card, file, scale, out) ? 0 : HLML_ERROR_NOT_SUPPORTED;
}

static hlml_return_t narrow(const char *card, const char *file, long double scale, unsigned *out) {
    unsigned long long value;
    hlml_return_t status = wide(card, file, scale, &value);
    if (status == 0) *out = value;
    return status;
}

static hlml_return_t text(const char *card, const char *file, char *out, unsigned size) {
    if (says(card, "fault", "lost")) return HLML_ERROR_AIP_IS_LOST;
    return read_text(card, file, out, size) ? 0 : HLML_ERROR_NOT_SUPPORTED;
}

hlml_return_t hlml_init(void) {
    act_out_fault(CARDS);
    if (says(CARDS, "fault", "no-driver")) return HLML_ERROR_DRIVER_NOT_LOADED;
    for (; card_count < MOST_CARDS; card_count++) {
        snprintf(cards[card_count], PATH_MAX, "%s/%u", CARDS, card_count);
        if (!has(cards[card_count], "name")) break;
    }
    return 0;
}

hlml_return_t hlml_get_driver_version(char *out, unsigned size) {
    snprintf(out, size, "1.21.0-abc1234");
    return 0;
}

hlml_return_t hlml_device_get_count(unsigned *out) {
    *out = card_count;
    return 0;
}

hlml_return_t hlml_device_get_handle_by_index(unsigned index, hlml_device_t *out) {
    if (index >= card_count) return HLML_ERROR_INVALID_ARGUMENT;
    *out = cards[index];
    return 0;
}

#define TEXT(function, file)                                                                                           \
    hlml_return_t function(hlml_device_t card, char *out, unsigned size) {                                             \
        return text(card, file, out, size);                                                                            \
    }
#define NUMBER(function, file, scale)                                                                                  \
    hlml_return_t function(hlml_device_t card, unsigned *out) {                                                        \
        return narrow(card, file, scale, out);                                                                         \
    }
#define NUMBER_OF(function, type, known, file)                                                                         \
    hlml_return_t function(hlml_device_t card, type which, unsigned *out) {                                            \
        return which == known ? narrow(card, file, 1, out) : HLML_ERROR_NOT_SUPPORTED;                                 \
    }

TEXT(hlml_device_get_name, "name")
TEXT(hlml_device_get_uuid, "uuid")
TEXT(hlml_device_get_serial, "serial")
TEXT(hlml_get_firmware_fit_version, "firmware")
NUMBER(hlml_device_get_module_id, "module", 1)
NUMBER(hlml_device_get_power_usage, "power", 1000)
NUMBER(hlml_device_get_power_management_default_limit, "power_default", 1000)
#ifndef OLD
NUMBER(hlml_device_get_power_management_limit, "power_cap", 1000)
#endif
NUMBER(hlml_device_get_curr_pcie_link_width, "pcie_width", 1)
NUMBER(hlml_device_get_replaced_rows_pending_status, "rows_pending", 1)
NUMBER_OF(hlml_device_get_clock_info, hlml_clock_type_t, HLML_CLOCK_SOC, "frequency")
NUMBER_OF(hlml_device_get_max_clock_info, hlml_clock_type_t, HLML_CLOCK_SOC, "top_frequency")
NUMBER_OF(hlml_device_get_temperature, hlml_temperature_sensors_t, HLML_TEMPERATURE_ON_AIP, "temperature")
NUMBER_OF(hlml_device_get_temperature_threshold, hlml_temperature_thresholds_t, HLML_TEMPERATURE_THRESHOLD_SLOWDOWN,
          "temperature_limit")

hlml_return_t hlml_device_get_pci_info(hlml_device_t card, hlml_pci_info_t *out) {
    memset(out, 0xff, sizeof *out);
    return text(card, "bus_id", out->bus_id, sizeof out->bus_id);
}

hlml_return_t hlml_device_get_utilization_rates(hlml_device_t card, hlml_utilization_t *out) {
    memset(out, 0xff, sizeof *out);
    return narrow(card, "utilisation", 1, &out->aip);
}

hlml_return_t hlml_device_get_memory_info(hlml_device_t card, hlml_memory_t *out) {
    hlml_return_t status = wide(card, "memory_total", MIB, &out->total);
    if (status == 0) status = wide(card, "memory_used", MIB, &out->used);
    out->free = out->total - out->used;
    return status;
}

hlml_return_t hlml_device_get_total_energy_consumption(hlml_device_t card, unsigned long long *out) {
    return wide(card, "millijoules", 1, out);
}

hlml_return_t hlml_device_get_current_clocks_throttle_reasons(hlml_device_t card, unsigned long long *out) {
    return wide(card, "throttle", 1, out);
}

hlml_return_t hlml_device_get_total_ecc_errors(hlml_device_t card, hlml_memory_error_type_t type,
                                               hlml_ecc_counter_type_t counter, unsigned long long *out) {
    if (type != HLML_MEMORY_ERROR_TYPE_UNCORRECTED || counter != HLML_VOLATILE_ECC) return HLML_ERROR_NOT_SUPPORTED;
    return wide(card, "ecc_uncorrected", 1, out);
}

/* Of 24 ports, three lead out of the machine. */
hlml_return_t hlml_get_mac_addr_info(hlml_device_t card, uint64_t *all, uint64_t *outer) {
    if (!has(card, "ports_up")) return HLML_ERROR_NOT_SUPPORTED;
    all[0] = 0xffffff;
    outer[0] = 0xc00100;
    all[1] = outer[1] = 0;
    return 0;
}

hlml_return_t hlml_nic_get_link(hlml_device_t card, uint32_t port, bool *up) {
    unsigned ports = 0;
    hlml_return_t status = narrow(card, "ports_up", 1, &ports);
    *up = ports >> port & 1;
    return status;
}
