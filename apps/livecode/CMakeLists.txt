if(NOT PENDULA_LIVECODE)
  add_library(pendula_livecode STATIC absent.c loader.c)
  target_link_libraries(pendula_livecode PUBLIC pendula_core)
  return()
endif()

find_library(TCC_LIBRARY NAMES libtcc.a tcc)
find_path(TCC_INCLUDE_DIR libtcc.h)
if(NOT TCC_LIBRARY OR NOT TCC_INCLUDE_DIR)
  message(FATAL_ERROR "C controllers need libtcc: install tcc and libtcc-dev, or pass -DPENDULA_LIVECODE=OFF")
endif()
find_package(Threads REQUIRED)

# libtcc exports short names and keeps global state, so only the helper links it.
add_executable(pendula-law wire.c runner/main.c runner/program.c runner/source.c runner/worker.c)
target_include_directories(pendula-law SYSTEM PRIVATE ${TCC_INCLUDE_DIR})
target_link_libraries(pendula-law PRIVATE pendula_core ${TCC_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads m)
target_link_options(pendula-law PRIVATE LINKER:--wrap=open)

# A program looks for the helper beside itself, and tests and benchmarks are built in folders of their own.
foreach(folder tests bench)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ../pendula-law ${PROJECT_BINARY_DIR}/${folder}/pendula-law SYMBOLIC)
endforeach()

add_library(pendula_livecode STATIC batch.c helper.c livecode.c loader.c log.c remote.c starter.c wire.c)
file(RELATIVE_PATH bin_to_libexec ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
target_compile_definitions(pendula_livecode PRIVATE PENDULA_BIN_TO_LIBEXEC="${bin_to_libexec}")
target_link_libraries(pendula_livecode PUBLIC pendula_core pendula_io)
add_dependencies(pendula_livecode pendula-law)
