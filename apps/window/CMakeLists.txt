pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET GLOBAL glfw3 epoxy cairo wayland-client)
add_library(pendula_window STATIC bars.c glyphs.c input.c mesh.c overlays.c projector.c renderer.c sidebar.c wayland.c
            widgets.c window.c)
target_link_libraries(pendula_window PUBLIC pendula_host PRIVATE PkgConfig::WINDOW ${CMAKE_DL_LIBS})
