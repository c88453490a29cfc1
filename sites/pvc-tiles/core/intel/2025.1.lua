whatis("Description: Intel oneAPI compilers and GPU runtimes (simulated: provides no software)")
family("compiler")
prepend_path("MODULEPATH", myFileName():match("(.*)/core/") .. "/compiler/intel/2025.1")
