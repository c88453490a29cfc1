whatis("Description: NVIDIA CUDA toolkit: nvcc and the GPU runtime libraries (simulated: provides no software)")
