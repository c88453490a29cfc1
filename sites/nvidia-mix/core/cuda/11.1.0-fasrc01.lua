whatis("Description: NVIDIA CUDA toolkit: nvcc and the GPU runtime libraries (simulated: provides no software)")
prepend_path("MODULEPATH", myFileName():match("(.*)/core/") .. "/cuda/11.1.0")
