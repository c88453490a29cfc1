whatis("Description: PyTorch, a library for machine learning on GPUs (simulated: provides no software)")
depends_on("Python/3.8.6", "CUDA/11.1.1")
