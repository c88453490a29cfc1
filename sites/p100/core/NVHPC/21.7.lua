whatis("Description: NVIDIA HPC compilers, with OpenACC and OpenMP offload (simulated: provides no software)")
