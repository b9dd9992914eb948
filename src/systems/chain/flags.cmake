# On x86-64 the lane kernels are compiled again for wider vectors, and the CPU chooses at run time. Only these files may
# use FMA: the rest must give the same bits everywhere.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" PENDULA_X86_64)
if(PENDULA_X86_64)
  # Without the red zone, stack slots lie where instructions can name them in one byte: these kernels are limited by
  # how fast the CPU decodes them.
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mfma -mno-red-zone)
  foreach(set avx2 avx512)
    foreach(kernel chain pair draft held)
      target_sources(pendula_objects PRIVATE systems/chain/x86/${kernel}_${set}.c)
      set_source_files_properties(systems/chain/x86/${kernel}_${set}.c PROPERTIES COMPILE_OPTIONS "${flags_${set}}")
    endforeach()
  endforeach()
  foreach(kernel short pair)
    target_sources(pendula_objects PRIVATE systems/chain/x86/${kernel}_values_avx2.c)
    set_source_files_properties(systems/chain/x86/${kernel}_values_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  endforeach()
  foreach(kernel steps carries)
    target_sources(pendula_objects PRIVATE systems/chain/x86/${kernel}_avx2.c)
    set_source_files_properties(systems/chain/x86/${kernel}_avx2.c PROPERTIES COMPILE_OPTIONS "${flags_avx2}")
  endforeach()
  set_property(SOURCE systems/chain/run_lanes.c APPEND PROPERTY COMPILE_DEFINITIONS X86_KERNELS)
  set_property(SOURCE numeric/instruction_set.c systems/chain/lane_plan.c systems/chain/held_store.c systems/chain/system.c
               APPEND PROPERTY COMPILE_DEFINITIONS X86_KERNELS)
endif()

# Instrumenting unrolled kernels would take minutes and check nothing more.
if(PENDULA_SANITIZE)
  target_compile_definitions(pendula_objects PRIVATE KEEP_LOOPS)
endif()
