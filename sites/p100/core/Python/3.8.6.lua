whatis("Description: The Python language (simulated: provides no software)")
