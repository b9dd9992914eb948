# Joins the files in PARTS into page.html, and compresses WASM beside it.

# The modules share one scope in the page, so their imports and exports go. Each comes after those that it imports.
set(script "")
foreach(module dom engine painter controller run keys stage settings toolbar gallery box address opener share main)
  file(READ ${PARTS}/${module}.js code)
  string(REGEX REPLACE "\nimport [^;]*;" "" code "${code}")
  string(REGEX REPLACE "\nexport " "\n" code "${code}")
  string(APPEND script "${code}")
endforeach()
file(READ ${PARTS}/worker.js worker)
file(READ ${PARTS}/page.css style)
file(READ ${PARTS}/page.html page)
string(REPLACE "/* STYLE */" "${style}" page "${page}")
string(REPLACE "/* WORKER */" "${worker}" page "${page}")
string(REPLACE "/* SCRIPT */" "${script}" page "${page}")
file(WRITE page.html "${page}")

file(ARCHIVE_CREATE OUTPUT pendula.wasm.gz PATHS ${WASM} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
