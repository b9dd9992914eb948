add_library(pendula_host STATIC host.c scene_file.c)
target_link_libraries(pendula_host PUBLIC pendula_io pendula_livecode pendula_picture)
