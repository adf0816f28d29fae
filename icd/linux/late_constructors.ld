/* Sets aside the static constructors of Clang and LLVM, which would take half the time of loading
   the driver. src/compiler/start_llvm.cpp runs them if the process ever compiles. The libraries
   that are excluded here serve the cache and the loading of machine code. */
SECTIONS {
  .data.rel.ro.late_constructors : {
    weftLateConstructors = .;
    KEEP(*libclang*.a:*(.init_array))
    KEEP(*libLLVM*.a:*(EXCLUDE_FILE(*libLLVMSupport.a:* *libLLVMObject.a:* *libLLVMJITLink.a:*
                                    *libLLVMOrc*.a:*) .init_array))
    weftLateConstructorsEnd = .;
  }
} INSERT BEFORE .data.rel.ro;
