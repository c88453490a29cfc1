whatis("Description: NVIDIA cuDNN, a GPU library for neural networks (simulated: provides no software)")
