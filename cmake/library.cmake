# libpendula, shared and static, for other people's programs. Both hold what the public functions reach, and show no
# other name, so that even the static library cannot clash with a user's.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/pendula/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(public)
foreach(header IN LISTS headers)
  file(READ ${header} declarations)
  string(REGEX MATCHALL "PND_API [^(\n]*pnd_[a-z_]+" found "${declarations}")
  list(APPEND public ${found})
endforeach()
list(TRANSFORM public REPLACE ".*[ *]" "")
if(WIN32)
  list(JOIN public "\n" exports)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pendula.def CONTENT "EXPORTS\n${exports}\n")
endif()

# Gives a shared library the core. It takes a compiler and its linker, and no other tool.
function(pendula_link_core library)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:pendula_objects>)
  target_link_libraries(${library} PRIVATE m Threads::Threads)
  if(WIN32) # with the compiler's runtime and the threads inside it
    target_sources(${library} PRIVATE ${PROJECT_BINARY_DIR}/pendula.def)
    target_link_options(${library} PRIVATE -static)
  endif()
  target_link_options(${library} PRIVATE $<IF:$<BOOL:${APPLE}>,LINKER:-dead_strip,LINKER:--gc-sections>)
endfunction()

add_library(pendula_shared SHARED $<TARGET_OBJECTS:pendula_lapack>)
pendula_link_core(pendula_shared)
if(PENDULA_LAPACK)
  target_link_libraries(pendula_shared PRIVATE PkgConfig::LAPACKE)
endif()

# The static one is a single object with the other names made local. The calls that use LAPACK are a second object, so
# that a program that makes none of them links without it.
list(TRANSFORM public PREPEND "-Wl,--undefined=" OUTPUT_VARIABLE roots)
list(TRANSFORM roots REPLACE "=pnd_(linearize|lqr)$" "=pnd_internal_\\1")
set(object ${CMAKE_CURRENT_BINARY_DIR}/pendula.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${roots} -o ${object} $<TARGET_FILE:pendula_core>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=pnd_* ${object}
  DEPENDS pendula_core
  VERBATIM)
add_library(pendula_static STATIC ${object} $<TARGET_OBJECTS:pendula_lapack>)
target_link_libraries(pendula_static PRIVATE m Threads::Threads)

add_library(pendula::pendula ALIAS pendula_shared)
add_library(pendula::static ALIAS pendula_static)
set_target_properties(pendula_shared PROPERTIES EXPORT_NAME pendula VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(pendula_static PROPERTIES EXPORT_NAME static)
foreach(library pendula_shared pendula_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME pendula LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
