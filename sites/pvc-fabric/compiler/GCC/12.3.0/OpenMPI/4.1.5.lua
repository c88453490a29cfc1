whatis("Description: Open MPI, a message-passing library (simulated: provides no software)")
family("mpi")
prepend_path("MODULEPATH", myFileName():match("(.*)/compiler/") .. "/mpi/GCC/12.3.0/OpenMPI/4.1.5")
