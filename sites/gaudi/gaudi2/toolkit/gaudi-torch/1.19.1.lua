whatis("Description: PyTorch for Intel Gaudi accelerators (simulated: provides no software)")
