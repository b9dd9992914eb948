# On x86-64 the lane kernel is compiled again for wider vectors, and the CPU chooses at run time.
if(PENDULA_X86_64)
  foreach(set avx2 avx512)
    target_sources(pendula_objects PRIVATE systems/mechanism/x86/lanes_${set}.c)
    set_source_files_properties(systems/mechanism/x86/lanes_${set}.c PROPERTIES COMPILE_OPTIONS "${flags_${set}}")
  endforeach()
  set_property(SOURCE systems/mechanism/lane_store.c APPEND PROPERTY COMPILE_DEFINITIONS X86_KERNELS)
endif()
