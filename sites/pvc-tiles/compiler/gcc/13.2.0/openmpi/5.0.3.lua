whatis("Description: Open MPI, a message-passing library (simulated: provides no software)")
family("mpi")
prepend_path("MODULEPATH", myFileName():match("(.*)/compiler/") .. "/mpi/gcc/13.2.0/openmpi/5.0.3")
