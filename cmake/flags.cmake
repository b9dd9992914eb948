set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2) # inside a project that chose none
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A fused multiply-add rounds differently, and a trajectory must be the same to the bit everywhere.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wvla -Wformat=2
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Labels and messages are cut to their buffers on purpose.
  add_compile_options(-Wno-format-truncation)
elseif(CMAKE_C_COMPILER_ID MATCHES Clang)
  # A request to unroll a loop may be declined, which does no harm.
  add_compile_options(-Wno-pass-failed)
endif()
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # On Windows, GCC cannot align its stack to more than 16 bytes, yet spills AVX registers as if it had.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
  # It would hold formats to Microsoft's printf, where _GNU_SOURCE has chosen a standard one.
  add_compile_options(-Wno-format -Wno-format-security -Wno-format-nonliteral -Wno-format-y2k)
elseif(WIN32)
  set(PENDULA_X86_64 OFF) # which leaves out the wide kernels, since Windows has no aligned_alloc
endif()
add_compile_definitions(_GNU_SOURCE PENDULA_VERSION="${PROJECT_VERSION}")
if(PENDULA_WERROR)
  add_compile_options(-Werror)
endif()
if(PENDULA_SANITIZE)
  list(JOIN PENDULA_SANITIZE "," sanitizers)
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
  add_link_options(-fsanitize=${sanitizers})
endif()
if(PENDULA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unguided.txt)
endif()
