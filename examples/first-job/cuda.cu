// Multiplies two matrices on each GPU that CUDA sees, and compares every element with the CPU's.
// Exits with 0 if all are right, 1 if one is wrong or fails, and 2 if there is no GPU.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int N = 256, TILE = 16;

// Small whole numbers, so that the sums are exact in any order.
static float a[N * N], b[N * N], expected[N * N], product[N * N];

__global__ void multiply(const float *a, const float *b, float *product) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < N; k++) sum += a[row * N + k] * b[k * N + column];
    product[row * N + column] = sum;
}

static void must(cudaError_t status, const char *doing) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "FAILED: CUDA could not %s: %s\n", doing, cudaGetErrorString(status));
    exit(1);
}

static float *copy_to_gpu(const float *matrix) {
    float *copy;
    must(cudaMalloc(&copy, sizeof a), "allocate memory");
    must(cudaMemcpy(copy, matrix, sizeof a, cudaMemcpyHostToDevice), "copy to the GPU");
    return copy;
}

static bool check(int gpu) {
    cudaDeviceProp properties;
    must(cudaGetDeviceProperties(&properties, gpu), "describe the GPU");
    must(cudaSetDevice(gpu), "open the GPU");
    for (float &element : product) element = -1;
    float *gpu_a = copy_to_gpu(a), *gpu_b = copy_to_gpu(b), *gpu_product = copy_to_gpu(product);
    multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(gpu_a, gpu_b, gpu_product);
    must(cudaGetLastError(), "start the kernel");
    must(cudaMemcpy(product, gpu_product, sizeof product, cudaMemcpyDeviceToHost), "finish the kernel");

    int wrong = 0;
    for (int i = 0; i < N * N; i++) wrong += product[i] != expected[i];
    if (wrong) {
        fprintf(stderr, "FAILED: %d of %d elements are wrong on GPU %d (%s)\n", wrong, N * N, gpu, properties.name);
    } else {
        printf("OK: a %d x %d matrix product is right on GPU %d (%s)\n", N, N, gpu, properties.name);
    }
    return !wrong;
}

int main() {
    int gpus = 0;
    cudaError_t status = cudaGetDeviceCount(&gpus);
    if (status != cudaSuccess || gpus == 0) {
        fprintf(stderr, "NO DEVICE: CUDA found no GPU (%s).\n", cudaGetErrorString(status));
        const char *simulated = getenv("BERTH_SIMULATED_DEVICES");
        if (simulated && *simulated) {
            fprintf(stderr, "This job's GPU is simulated, so nothing can compute on it. Run this on a real one.\n");
        } else {
            fprintf(stderr, "Ask for one with --gpus=1, on a node that has a real NVIDIA GPU.\n");
        }
        return 2;
    }

    for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 11;
    for (int row = 0; row < N; row++) {
        for (int k = 0; k < N; k++) {
            for (int column = 0; column < N; column++) expected[row * N + column] += a[row * N + k] * b[k * N + column];
        }
    }
    bool all_right = true;
    for (int gpu = 0; gpu < gpus; gpu++) all_right &= check(gpu);
    return all_right ? 0 : 1;
}
