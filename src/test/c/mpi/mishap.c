/* An MPI program whose last rank does what the argument says, while the others wait for it in a barrier. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int rank, size, neighbours;
    MPI_Comm node;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours);

    /* All pause, since those that wait in a barrier spin. */
    if (strcmp(arguments[1], "pause") == 0) {
        fclose(fopen("paused", "w"));
        while (access("go", F_OK) < 0) usleep(50000);
    }
    const char *mishap = rank == size - 1 ? arguments[1] : "";
    if (strcmp(mishap, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    if (strcmp(mishap, "crash") == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    printf("rank %d is one of %d on its node\n", rank, neighbours);
    MPI_Finalize();
    return strcmp(mishap, "late") == 0 ? 3 : 0;
}
