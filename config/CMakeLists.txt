# embed(FILE TEXT): the text as the bytes of an array.
function(embed file text)
    string(HEX "${text}" bytes)
    string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${file} CONTENT "/* Generated from drivers.json. */\n@bytes@\n" @ONLY)
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS drivers.json)
file(READ drivers.json rules)
embed(drivers.inc "${rules}")

# The layer reads the rules at every start of every program, and prose is most of their size.
set(prose "\"(why|evidence)\": \"([^\"\\\\]|\\\\.)*\",|\"links\": \\[[^]]*\\],")
string(REGEX REPLACE "${prose}" "" terse "${rules}")
string(REGEX REPLACE "\n +" "\n" terse "${terse}")
embed(drivers_terse.inc "${terse}")

shadermend_folder(config shadermend_passes)
target_include_directories(shadermend_config PRIVATE ${PROJECT_BINARY_DIR})
