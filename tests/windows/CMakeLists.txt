add_executable(library_call call.c ${PROJECT_SOURCE_DIR}/src/base/number.c)
target_include_directories(library_call PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(library_call PRIVATE pendula::pendula m)
