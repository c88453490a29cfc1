/* Gives a target each of the files that are named. */
#include "fuzz.h"

#include <stdio.h>

int main(int count, char **names) {
    static uint8_t bytes[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(names[i], "r");
        if (!file) return 1;
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    printf("%d\n", count - 1);
    return 0;
}
