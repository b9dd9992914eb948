# Joins the files in PARTS into page.html, and compresses WASM beside it.

# The modules share one scope in the page, so their imports and exports go. Each comes after those that it imports.
function(join result)
  set(joined "")
  foreach(module IN LISTS ARGN)
    file(READ ${PARTS}/${module}.js code)
    string(REGEX REPLACE "\nimport [^;]*;" "" code "${code}")
    string(REGEX REPLACE "\nexport " "\n" code "${code}")
    string(APPEND joined "${code}")
  endforeach()
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

join(script dom engine painter controller run keys stage settings toolbar gallery editor box scene_box address opener share
     explorer main)
# The fit's modules have a scope of their own.
join(fit fit_records fit_kept fit_jobs fit_reading fit_values fit_answer fit_figure fit)
string(APPEND script "const FitPanel = (() => {\n${fit}return FitPanel;\n})();\n")
join(fit_worker engine fit_records fit_worker)
join(explorer_worker engine explorer_worker)
file(READ ${PARTS}/worker.js worker)
file(READ ${PARTS}/page.css style)
file(READ ${PARTS}/fit.css fit_style)
file(READ ${PARTS}/page.html page)
string(REPLACE "/* STYLE */" "${style}${fit_style}" page "${page}")
string(REPLACE "/* WORKER */" "${worker}" page "${page}")
string(REPLACE "/* FIT WORKER */" "${fit_worker}" page "${page}")
string(REPLACE "/* EXPLORER WORKER */" "${explorer_worker}" page "${page}")
string(REPLACE "/* SCRIPT */" "${script}" page "${page}")
file(WRITE page.html "${page}")

file(ARCHIVE_CREATE OUTPUT pendula.wasm.gz PATHS ${WASM} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
