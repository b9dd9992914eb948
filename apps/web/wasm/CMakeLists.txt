# The core and the page's glue as one WebAssembly module. The main build runs this one with toolchain.cmake.
cmake_minimum_required(VERSION 3.20)
project(pendula_wasm VERSION ${PENDULA_VERSION} LANGUAGES C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
get_filename_component(root ../../.. ABSOLUTE)
include(${root}/cmake/flags.cmake)
include(${root}/cmake/core_sources.cmake)
# With -O on its link line, clang would run any wasm-opt on PATH, which may not know the instructions used here.
set(CMAKE_C_FLAGS_MINSIZEREL -DNDEBUG)
pendula_core_sources(${root} core)

add_executable(pendula.wasm ${core} explorer.c lab.c run.c script.c)
include(fit.cmake)
target_include_directories(pendula.wasm PRIVATE ${root}/include ${root}/src ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(pendula.wasm PRIVATE -Os -msimd128 -mbulk-memory -mnontrapping-fptoint)

# Besides the functions marked EXPORTED, the page calls these directly.
set(exports malloc free lab_tick lab_time lab_is_idle lab_draw lab_key lab_pointer lab_wheel lab_actions lab_act
    lab_take_request lab_settings lab_setting_slide lab_setting_choose lab_setting_step lab_setting_type lab_set
    lab_readouts lab_hints lab_help lab_state lab_notify lab_pin_notice lab_open_builtin lab_scene_name
    lab_open_text lab_prefer_theme lab_revision lab_link lab_is_edited lab_finish_edit lab_end_change
    lab_forget_changes lab_use_finger lab_setting_text lab_text lab_text_problem lab_type_text lab_is_written
    lab_text_is_own lab_saves_text lab_open_starter
    lab_lend_explorer lab_explorer_share lab_explorer_take
    lab_scene_suggestion lab_free builtin_scene_count builtin_scene_at theme_get)
list(TRANSFORM exports PREPEND "LINKER:--export=")
# The stack comes first in memory, so that an overflow traps rather than overwriting data.
target_link_options(pendula.wasm PRIVATE -mexec-model=reactor ${exports} LINKER:--stack-first,-z,stack-size=1048576
                    LINKER:--strip-all,--compress-relocations)
