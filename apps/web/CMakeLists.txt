include(ExternalProject)
set(wasm ${CMAKE_CURRENT_BINARY_DIR}/wasm/pendula.wasm)
ExternalProject_Add(
  pendula_wasm
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/wasm
  BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/wasm
  CMAKE_ARGS --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_SOURCE_DIR}/wasm/toolchain.cmake
             -DCMAKE_BUILD_TYPE=MinSizeRel -DPENDULA_VERSION=${PROJECT_VERSION} -DPENDULA_WERROR=${PENDULA_WERROR}
             -DCMAKE_C_COMPILER=${WASI_CLANG} -DCMAKE_C_COMPILER_TARGET=${wasi_target}
             # These also keep out CFLAGS and LDFLAGS, which are meant for this machine's processor.
             -DCMAKE_C_FLAGS=${wasi_flags} -DCMAKE_EXE_LINKER_FLAGS=
             -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${wasm}
  INSTALL_COMMAND "")

file(GLOB parts CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT page.html pendula.wasm.gz
  COMMAND ${CMAKE_COMMAND} -DPARTS=${CMAKE_CURRENT_SOURCE_DIR}/page -DWASM=${wasm} -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
  DEPENDS ${parts} bundle.cmake ${wasm} pendula_wasm
  VERBATIM)
add_custom_target(pendula_page DEPENDS page.html)
if(NOT PENDULA_CLI)
  return()
endif()

add_library(pendula_web STATIC web.c)
add_dependencies(pendula_web pendula_page)
target_compile_definitions(pendula_web PRIVATE BUNDLE="${CMAKE_CURRENT_BINARY_DIR}")
set_source_files_properties(web.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/page.html)
# A compiler cache would not see the files that web.c embeds.
set_target_properties(pendula_web PROPERTIES C_COMPILER_LAUNCHER "")
target_link_libraries(pendula_web PUBLIC pendula_core)
