/*
 * Shows whether MPI ranks form one world, and where each runs. The ranks add up their numbers with an all-reduce, and
 * rank 0 prints each one's node, the CPUs that the kernel lets it use, and its device masks.
 *
 *     mpicc -o allreduce allreduce.c
 */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINE_SIZE = 2048, MOST_CPUS = 8192 };

static const char *const MASKS[] = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                    "ZE_AFFINITY_MASK", "HABANA_VISIBLE_MODULES"};

/* As in "0-3,8". */
static void print_cpus(FILE *line) {
    cpu_set_t *cpus = CPU_ALLOC(MOST_CPUS);
    size_t size = CPU_ALLOC_SIZE(MOST_CPUS);
    if (!cpus || sched_getaffinity(0, size, cpus) < 0) {
        perror("cannot read the affinity");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    const char *separator = "";
    for (int cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, size, cpus)) continue;
        int first = cpu;
        while (CPU_ISSET_S(cpu + 1, size, cpus)) cpu++;
        fprintf(line, "%s%d", separator, first);
        if (cpu > first) fprintf(line, "-%d", cpu);
        separator = ",";
    }
    CPU_FREE(cpus);
}

static void print_masks(FILE *line) {
    int count = 0;
    for (size_t i = 0; i < sizeof MASKS / sizeof *MASKS; i++) {
        const char *value = getenv(MASKS[i]);
        if (value) fprintf(line, "%s%s=%s", count++ ? " " : "", MASKS[i], value);
    }
    if (count == 0) fputs("no mask", line);
}

static void describe(int rank, char text[LINE_SIZE]) {
    char node[256] = "";
    gethostname(node, sizeof node - 1);
    FILE *line = fmemopen(text, LINE_SIZE - 1, "w");
    fprintf(line, "rank %d: node %s, cpus ", rank, node);
    print_cpus(line);
    fputs(", ", line);
    print_masks(line);
    fclose(line);
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    long own = rank + 1, sum, expected = (long)size * (size + 1) / 2;
    MPI_Allreduce(&own, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (sum != expected) {
        fprintf(stderr, "rank %d: the sum is %ld, and should be %ld\n", rank, sum, expected);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    char line[LINE_SIZE] = "", (*lines)[LINE_SIZE] = rank == 0 ? calloc(size, LINE_SIZE) : NULL;
    describe(rank, line);
    MPI_Gather(line, LINE_SIZE, MPI_CHAR, lines, LINE_SIZE, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        for (int i = 0; i < size; i++) puts(lines[i]);
        printf("world of %d: sum %ld\n", size, sum);
    }
    free(lines);
    MPI_Finalize();
    return 0;
}
