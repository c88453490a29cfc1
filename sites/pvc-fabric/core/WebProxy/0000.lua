whatis("Description: Access to the web from compute nodes (simulated: provides no software)")
