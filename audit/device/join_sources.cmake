# cmake -DROOT=FOLDER -DSOURCES=FILE;... -DOUTPUT=FILE -P join_sources.cmake
#
# Joins the files without their includes of each other, as the initializer of an array of bytes.
function(append_source path)
    file(READ ${ROOT}/${path} text)
    string(REGEX REPLACE "(#include \"[^\"]*\\.h\"\n)+\n?" "" text "${text}")
    if(text MATCHES "#include \"([^\"]*\\.inc)\"\n")
        file(READ ${ROOT}/${CMAKE_MATCH_1} table)
        string(REPLACE "${CMAKE_MATCH_0}" "${table}" text "${text}")
    endif()
    set(joined "${joined}\n/* ==== Shadermend's ${path} ==== */\n\n${text}" PARENT_SCOPE)
endfunction()

foreach(path ${SOURCES})
    if(NOT path MATCHES "\\.inc$")
        append_source(${path})
    endif()
endforeach()
string(HEX "${joined}" digits)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${digits}")
file(WRITE ${OUTPUT} "${bytes}")
