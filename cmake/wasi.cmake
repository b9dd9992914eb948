# Finds a clang and a C library for WebAssembly. Sets WASI_CLANG, wasi_target and wasi_flags, and wasi_lacking to what
# is missing.
set(sysroots ${WASI_SYSROOT} $ENV{WASI_SYSROOT})
if(NOT sysroots)
  set(sysroots /usr /usr/local /usr/share/wasi-sysroot /usr/wasm32-wasi /opt/wasi-sdk/share/wasi-sysroot)
endif()
find_program(WASI_CLANG clang)

# Sets `result` to the first folder of `kind` (include or lib) that holds `file`.
function(find_in_sysroots result kind file)
  foreach(sysroot IN LISTS sysroots)
    foreach(folder ${kind}/wasm32-wasi ${kind}/wasm32-wasip1 ${kind})
      if(EXISTS ${sysroot}/${folder}/${file})
        set(${result} ${sysroot}/${folder} PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()
find_in_sysroots(wasi_headers include wasi/api.h)
find_in_sysroots(wasi_libraries lib crt1-reactor.o)

set(wasi_target wasm32-wasi)
if(wasi_libraries MATCHES "wasip1$")
  set(wasi_target wasm32-wasip1)
endif()
string(JOIN " " wasi_flags -nostdlibinc "-isystem \"${wasi_headers}\"" "-B\"${wasi_libraries}\"" "-L\"${wasi_libraries}\""
       -Wno-unused-command-line-argument)

if(NOT WASI_CLANG)
  set(wasi_lacking clang)
elseif(NOT wasi_headers OR NOT wasi_libraries)
  set(wasi_lacking wasi-libc)
else()
  # Only a link shows whether the linker and the compiler's runtime are there.
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/wasi_probe)
  file(WRITE ${probe}.c "#include <stdio.h>\nint main(int count, char **words) { return printf(\"%g\", 0.5 * count); }\n")
  separate_arguments(flags UNIX_COMMAND "${wasi_flags}")
  execute_process(COMMAND ${WASI_CLANG} --target=${wasi_target} ${flags} ${probe}.c -o ${probe}.wasm
                  RESULT_VARIABLE failed OUTPUT_FILE ${probe}.log ERROR_FILE ${probe}.log)
  if(failed)
    set(wasi_lacking "lld with clang's runtime for wasm32")
  endif()
endif()
