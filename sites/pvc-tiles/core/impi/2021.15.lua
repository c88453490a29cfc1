whatis("Description: Intel MPI, a message-passing library (simulated: provides no software)")
family("mpi")
