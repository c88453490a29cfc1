whatis("Description: Intel oneAPI compilers and GPU runtimes (simulated: provides no software)")
