include(${PROJECT_SOURCE_DIR}/cmake/core_sources.cmake)
pendula_core_sources(${PROJECT_SOURCE_DIR} core)
find_package(Threads REQUIRED)

add_library(pendula_objects OBJECT ${core})
set_target_properties(pendula_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(pendula_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pendula_objects PUBLIC m Threads::Threads)
include(systems/chain/flags.cmake)

# The whole core, internal names included, for the project's own programs.
add_library(pendula_core STATIC)
target_link_libraries(pendula_core PUBLIC pendula_objects)

include(${PROJECT_SOURCE_DIR}/cmake/library.cmake)
