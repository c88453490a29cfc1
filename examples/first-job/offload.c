/*
 * Multiplies two matrices on the default device, and compares every element with the CPU's. It uses OpenACC if it is
 * compiled for that, and otherwise OpenMP. Both run a region on the host, in silence, when they cannot offload it, so
 * the region also reports where it ran.
 *
 * Exits with 0 if the product is right, 1 if it is wrong, and 2 if no device computed it.
 */
#include <stdio.h>
#include <stdlib.h>

enum { N = 256 };

#if defined _OPENACC
#include <openacc.h>
#define MODEL "OpenACC"

static int count_devices(void) { return acc_get_num_devices(acc_device_not_host); }

/* Returns how many elements the host computed. */
static int multiply(const float *a, const float *b, float *product) {
    int on_host = 0;
#pragma acc parallel loop copyin(a[0 : N * N], b[0 : N * N]) copy(product[0 : N * N], on_host) reduction(+ : on_host)
    for (int i = 0; i < N * N; i++) {
        float sum = 0;
#pragma acc loop seq
        for (int k = 0; k < N; k++) sum += a[i / N * N + k] * b[k * N + i % N];
        product[i] = sum;
        on_host += !acc_on_device(acc_device_not_host);
    }
    return on_host;
}

#elif defined _OPENMP
#include <omp.h>
#define MODEL "OpenMP"

static int count_devices(void) { return omp_get_num_devices(); }

/* Returns how many elements the host computed. */
static int multiply(const float *a, const float *b, float *product) {
    int on_host = 0;
#pragma omp target teams distribute parallel for map(to : a[0 : N * N], b[0 : N * N]) \
    map(tofrom : product[0 : N * N], on_host) reduction(+ : on_host)
    for (int i = 0; i < N * N; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++) sum += a[i / N * N + k] * b[k * N + i % N];
        product[i] = sum;
        on_host += omp_is_initial_device() != 0;
    }
    return on_host;
}

#else
#error "compile this with OpenMP or OpenACC, as offload.sh does"
#endif

int main(void) {
    /* Small whole numbers, so that the sums are exact in any order. */
    static float a[N * N], b[N * N], product[N * N];
    for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 11, product[i] = -1;
    int on_host = multiply(a, b, product);

    int wrong = 0;
    for (int row = 0; row < N; row++) {
        for (int column = 0; column < N; column++) {
            float expected = 0;
            for (int k = 0; k < N; k++) expected += a[row * N + k] * b[k * N + column];
            wrong += product[row * N + column] != expected;
        }
    }
    if (wrong) {
        fprintf(stderr, "FAILED: %d of %d elements are wrong with " MODEL "\n", wrong, N * N);
        return 1;
    }
    if (on_host) {
        fprintf(stderr, "NO DEVICE: " MODEL " sees %d devices, and fell back to the host.\n", count_devices());
        const char *simulated = getenv("BERTH_SIMULATED_DEVICES");
        if (simulated && *simulated) {
            fprintf(stderr, "This job's GPU is simulated, so nothing can compute on it. Run this on a real one.\n");
        } else {
            fprintf(stderr, "Ask for a real GPU with --gpus=1, and use a compiler that can offload to it.\n");
        }
        return 2;
    }
    printf("OK: a %d x %d matrix product is right on a device, with " MODEL "\n", N, N);
    return 0;
}
