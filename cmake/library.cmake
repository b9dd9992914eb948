# libpendula, shared and static, for other people's programs. Both hold one object: what the public functions reach,
# with every other name made local, so that even the static library cannot clash with a user's names.
# The calls that use LAPACK are a second object, so that a program that makes none of them links without it.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/pendula/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(roots)
foreach(header IN LISTS headers)
  file(READ ${header} declarations)
  string(REGEX MATCHALL "PND_API [^(\n]*pnd_[a-z_]+" found "${declarations}")
  list(APPEND roots ${found})
endforeach()
list(TRANSFORM roots REPLACE ".*[ *]" "-Wl,--undefined=")
list(TRANSFORM roots REPLACE "=pnd_(linearize|lqr)$" "=pnd_internal_\\1")

set(object ${CMAKE_CURRENT_BINARY_DIR}/pendula.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${roots} -o ${object} $<TARGET_FILE:pendula_core>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=pnd_* ${object}
  DEPENDS pendula_core
  VERBATIM)
add_custom_target(pendula_object DEPENDS ${object})

add_library(pendula_shared SHARED ${object} $<TARGET_OBJECTS:pendula_lapack>)
add_library(pendula_static STATIC ${object} $<TARGET_OBJECTS:pendula_lapack>)
add_library(pendula::pendula ALIAS pendula_shared)
add_library(pendula::static ALIAS pendula_static)
set_target_properties(pendula_shared PROPERTIES EXPORT_NAME pendula VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(pendula_static PROPERTIES EXPORT_NAME static)
foreach(library pendula_shared pendula_static)
  add_dependencies(${library} pendula_object)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME pendula LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE m Threads::Threads)
endforeach()
if(PENDULA_LAPACK)
  target_link_libraries(pendula_shared PRIVATE PkgConfig::LAPACKE)
endif()
