# What the build adds to the package: the library and, if it can be built, the page. NumPy stands in for LAPACK.
find_package(Threads REQUIRED)
add_library(pendula_python MODULE ${PROJECT_SOURCE_DIR}/src/api/lapack.c)
target_include_directories(pendula_python PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pendula_python PRIVATE PENDULA_LAPACK=0)
set_target_properties(pendula_python PROPERTIES OUTPUT_NAME pendula PREFIX lib)
pendula_link_core(pendula_python)

set(in_package DESTINATION pendula COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS pendula_python ${in_package})
if(PENDULA_WEB)
  add_dependencies(pendula_python pendula_page)
  set(web ${PROJECT_BINARY_DIR}/apps/web)
  install(FILES ${web}/page.html ${web}/pendula.wasm.gz ${PROJECT_BINARY_DIR}/copyright ${in_package})
endif()

if(PENDULA_TESTS AND NOT PENDULA_SANITIZE) # an interpreter cannot load a sanitized library
  set(run ${CMAKE_CURRENT_SOURCE_DIR}/tests/run.sh ${PROJECT_BINARY_DIR})
  add_test(NAME python COMMAND ${run})
  add_test(NAME python_pip COMMAND ${run} pip_installs.py)
  set_tests_properties(python PROPERTIES TIMEOUT 600 COST 50)
  set_tests_properties(python_pip PROPERTIES TIMEOUT 1500 LABELS portable)
endif()
