whatis("Description: NVIDIA CUDA toolkit: nvcc and the GPU runtime libraries (simulated: provides no software)")
prepend_path("MODULEPATH", myFileName():match("(.*)/core/") .. "/cuda/10.0.130")
