whatis("Description: Parallel HDF5, a library for scientific data files (simulated: provides no software)")
