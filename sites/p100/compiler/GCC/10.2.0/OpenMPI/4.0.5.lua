whatis("Description: Open MPI, a message-passing library (simulated: provides no software)")
family("mpi")
prepend_path("MODULEPATH", myFileName():match("(.*)/compiler/") .. "/mpi/GCC/10.2.0/OpenMPI/4.0.5")
