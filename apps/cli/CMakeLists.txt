file(GLOB sources CONFIGURE_DEPENDS *.c commands/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")

# Leaves out the files that match `pattern` when `option` is off.
macro(needs option pattern)
  if(NOT ${option})
    list(FILTER sources EXCLUDE REGEX "/(${pattern})\\.c$")
  endif()
endmacro()
needs(PENDULA_LAPACK "linearize|lqr")
needs(PENDULA_FIT "fit[a-z_]*|recording[a-z_]*")
needs(PENDULA_PICTURES "render|map_zoom")
needs(PENDULA_WEB "web")

set(rows "")
foreach(source IN LISTS sources)
  if(source MATCHES "/commands/([a-z]+)\\.c$")
    string(APPEND rows "COMMAND(${CMAKE_MATCH_1})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "@rows@" @ONLY)

add_library(pendula_cli STATIC ${sources})
target_include_directories(pendula_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pendula_cli PUBLIC pendula_lapack pendula_parts)

add_executable(pendula main.c)
target_link_libraries(pendula PRIVATE pendula_cli)
