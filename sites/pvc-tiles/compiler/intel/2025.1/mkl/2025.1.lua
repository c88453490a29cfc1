whatis("Description: Intel oneMKL, a library of linear algebra and FFTs (simulated: provides no software)")
