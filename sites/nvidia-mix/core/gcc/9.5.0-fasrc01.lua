whatis("Description: GNU compilers for C, C++ and Fortran (simulated: provides no software)")
family("compiler")
prepend_path("MODULEPATH", myFileName():match("(.*)/core/") .. "/compiler/gcc/9.5.0-fasrc01")
