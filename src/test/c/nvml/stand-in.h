/* How a stand-in library reads its state: one small file for each value, read again at each call. */
#pragma once
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LINE = 128 };

static inline FILE *open_file(const char *folder, const char *file, const char *mode) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    return fopen(path, mode);
}

static inline bool has(const char *folder, const char *file) {
    FILE *stream = open_file(folder, file, "r");
    return stream && fclose(stream) == 0;
}

/* Counts lines from zero. The buffer has room for LINE characters. */
static inline bool read_line(const char *folder, const char *file, int number, char *line) {
    FILE *stream = open_file(folder, file, "r");
    if (!stream) return false;
    while (number >= 0 && fgets(line, LINE, stream)) number--;
    fclose(stream);
    if (number < 0) line[strcspn(line, "\n")] = 0;
    return number < 0;
}

static inline bool read_text(const char *folder, const char *file, char *out, size_t size) {
    char line[LINE];
    return read_line(folder, file, 0, line) && snprintf(out, size, "%s", line) > 0;
}

/* Decimal, perhaps with a fraction, or hexadecimal after "0x". */
static inline bool read_number(const char *folder, const char *file, long double scale, unsigned long long *out) {
    char line[LINE];
    if (!read_text(folder, file, line, sizeof line)) return false;
    *out = strtold(line, NULL) * scale + 0.25;
    return true;
}

static inline bool says(const char *folder, const char *file, const char *wanted) {
    char line[LINE];
    return read_line(folder, file, 0, line) && strcmp(line, wanted) == 0;
}

/* The file "clock" holds seconds, for a test that wants exact rates. */
static inline unsigned long long microseconds(const char *folder) {
    unsigned long long set;
    if (read_number(folder, "clock", 1000000, &set)) return set;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

static inline void act_out_fault(const char *folder) {
    while (says(folder, "fault", "hang")) usleep(100000);
    if (says(folder, "fault", "crash")) raise(SIGKILL);
    if (says(folder, "fault", "segfault")) *(volatile int *)8 = 0;
}
