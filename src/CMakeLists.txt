include(${PROJECT_SOURCE_DIR}/cmake/core_sources.cmake)
pendula_core_sources(${PROJECT_SOURCE_DIR} core)
# The public calls and their figures are for programs. The page takes the fit's alone.
file(GLOB calls CONFIGURE_DEPENDS api/*.c figures/*.c)
list(FILTER calls EXCLUDE REGEX "/api/lapack\\.c$")
if(NOT PENDULA_CLI AND NOT PENDULA_TESTS)
  file(GLOB_RECURSE unreached CONFIGURE_DEPENDS lab/*.c figures/*.c) # by any public call
  list(REMOVE_ITEM core ${unreached})
  list(REMOVE_ITEM calls ${unreached})
endif()
find_package(Threads REQUIRED)

add_library(pendula_objects OBJECT ${core} ${calls})
set_target_properties(pendula_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(pendula_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pendula_objects PUBLIC m Threads::Threads)
include(systems/chain/flags.cmake)
include(systems/mechanism/flags.cmake)

# The whole core, internal names included, for the project's own programs.
add_library(pendula_core STATIC)
target_link_libraries(pendula_core PUBLIC pendula_objects)

add_library(pendula_lapack OBJECT api/lapack.c)
set_target_properties(pendula_lapack PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(pendula_lapack PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pendula_lapack PRIVATE PENDULA_LAPACK=$<BOOL:${PENDULA_LAPACK}>)
if(PENDULA_LAPACK)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET GLOBAL lapacke)
  target_link_libraries(pendula_lapack PUBLIC PkgConfig::LAPACKE)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/library.cmake)
