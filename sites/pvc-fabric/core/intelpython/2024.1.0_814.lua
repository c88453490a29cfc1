whatis("Description: Intel Distribution for Python (simulated: provides no software)")
