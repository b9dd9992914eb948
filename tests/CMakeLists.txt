find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(CMINPACK REQUIRED IMPORTED_TARGET cminpack)
find_package(Threads REQUIRED)
find_program(NODE node REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(test_checks OBJECT support/check.c)
target_include_directories(test_checks PRIVATE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_checks PRIVATE PkgConfig::CMOCKA)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
list(FILTER support EXCLUDE REGEX "/check\\.c$")
add_library(test_support STATIC ${support} $<TARGET_OBJECTS:test_checks>)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC pendula_core PkgConfig::CMOCKA)

add_library(api_support STATIC api/support.c $<TARGET_OBJECTS:test_checks>)
target_include_directories(api_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(api_support PUBLIC BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(api_support PUBLIC pendula::pendula PkgConfig::CMOCKA m Threads::Threads)

set(environment PENDULA=${PROJECT_BINARY_DIR}/pendula PENDULA_MPI_PROGRAM=${PROJECT_BINARY_DIR}/pendula-mpi)
if(PENDULA_SANITIZE)
  list(APPEND environment PENDULA_SANITIZED=1 PENDULA_MONKEY_EVENTS=20000
       LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt)
endif()

# FOLDER/test_NAME.c is the test FOLDER_NAME. Those that start threads are labelled, for ThreadSanitizer.
set(threaded "^(analysis_(map|measures|ensemble)|api_calls|ball_room|lab_explorer|sim_(threads|actions))$")
add_custom_target(threaded_tests)
file(GLOB units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS units)
  string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${source})
  add_executable(${name} ${source})
  if(source MATCHES "^api/") # these see only what the shared library exports
    target_link_libraries(${name} PRIVATE api_support)
  else()
    target_link_libraries(${name} PRIVATE test_support)
  endif()
  if(NOT source MATCHES "^(api|base|numeric|formats|scene|chain|ball|control|sim|analysis|fit|draw|lab)/")
    target_link_libraries(${name} PRIVATE pendula_cli)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
  if(name MATCHES ${threaded})
    add_dependencies(threaded_tests ${name})
    set_tests_properties(${name} PROPERTIES LABELS threaded)
  endif()
endforeach()

target_link_libraries(numeric_least_squares PRIVATE PkgConfig::CMINPACK) # its oracle
target_sources(analysis_measures PRIVATE api/support.c)
target_sources(analysis_spectrum PRIVATE api/support.c)

# e2e/NAME.test.js drives the real programs.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} e2e/*.test.js)
if(NOT "$CACHE{PENDULA_MPI}" MATCHES "^(ON|AUTO)$" AND NOT PENDULA_MPI) # if wanted but left out, its test fails
  list(REMOVE_ITEM scripts e2e/mpi.test.js)
endif()
if(NOT WINDOW_glfw3_VERSION VERSION_GREATER_EQUAL 3.4) # older ones are built for X11 alone
  list(REMOVE_ITEM scripts e2e/wayland.test.js)
endif()
if(PENDULA_SANITIZE)
  # These make builds of their own, run the page, or cap the address space, which the sanitizers need.
  list(FILTER scripts EXCLUDE REGEX "/(install|bits|docs|limits|make|page[a-z_]*)\\.test")
endif()
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/(.*)\\.test\\.js$" "_\\1" name ${script})
  add_test(NAME ${name} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500 ENVIRONMENT "${environment}")
  if(name MATCHES "install|bits|page")
    set_tests_properties(${name} PROPERTIES COST 100) # the longest start first
  endif()
  if(name MATCHES "page")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT BROWSERS=Chromium)
    add_test(NAME ${name}_firefox COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${name}_firefox PROPERTIES TIMEOUT 1500 ENVIRONMENT "${environment};BROWSERS=Firefox"
                                                    LABELS portable)
  elseif(name MATCHES "install|bits") # these compile the project again
    set_tests_properties(${name} PROPERTIES LABELS portable)
  endif()
endforeach()

# fuzz/fuzz_NAME.c is a libFuzzer target. Other builds only compile it, so that it is checked like the rest.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  if(PENDULA_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE test_support pendula_cli)
endforeach()

foreach(example swing chaos)
  add_executable(example_${example} ${PROJECT_SOURCE_DIR}/examples/library/${example}.c)
  target_link_libraries(example_${example} PRIVATE pendula::static)
endforeach()
