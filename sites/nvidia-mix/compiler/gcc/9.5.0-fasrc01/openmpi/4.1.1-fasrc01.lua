whatis("Description: Open MPI, a message-passing library (simulated: provides no software)")
family("mpi")
prepend_path("MODULEPATH", myFileName():match("(.*)/compiler/") .. "/mpi/gcc/9.5.0-fasrc01/openmpi/4.1.1-fasrc01")
