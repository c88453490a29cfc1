/* Each target is libFuzzer's entry point. bench/fuzz-c links it with libFuzzer, and the tests with replay.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
