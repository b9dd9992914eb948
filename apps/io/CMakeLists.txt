add_library(pendula_io STATIC includes.c json.c npz.c output.c process.c progress.c table.c watch.c)
target_include_directories(pendula_io PUBLIC ..)
find_package(Threads REQUIRED)
target_link_libraries(pendula_io PUBLIC pendula_core PRIVATE Threads::Threads)
