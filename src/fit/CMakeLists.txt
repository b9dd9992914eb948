find_package(PkgConfig REQUIRED)
pkg_check_modules(CMINPACK REQUIRED IMPORTED_TARGET GLOBAL cminpack)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(pendula_fit STATIC ${sources})
target_link_libraries(pendula_fit PUBLIC pendula_core PRIVATE PkgConfig::CMINPACK ${CSV_LIBRARY})
