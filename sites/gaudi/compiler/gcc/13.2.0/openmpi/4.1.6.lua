whatis("Description: Open MPI, a message-passing library (simulated: provides no software)")
family("mpi")
prepend_path("MODULEPATH", myFileName():match("(.*)/compiler/") .. "/mpi/gcc/13.2.0/openmpi/4.1.6")
