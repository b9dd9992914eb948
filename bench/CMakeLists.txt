# Each bench_NAME.c is a program in the build's bench folder, linked to every library. The target `bench` builds them.
add_custom_target(bench)
add_dependencies(bench pendula_shared) # for the Python package
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB programs CONFIGURE_DEPENDS bench_*.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE pendula_core $<TARGET_NAME_IF_EXISTS:pendula_parts>
                                        $<TARGET_NAME_IF_EXISTS:pendula_cli>)
  add_dependencies(bench ${name})
endforeach()

add_subdirectory(solvers)
