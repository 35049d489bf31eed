find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY NAMES libcjson.a cjson REQUIRED)

# drivers.json as the bytes of an array. Its indentation would only cost time at every start.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS drivers.json)
file(READ drivers.json rules)
string(REGEX REPLACE "\n +" "\n" rules "${rules}")
string(HEX "${rules}" rules)
string(REGEX REPLACE ".." "'\\\\x\\0'," rules "${rules}")
file(CONFIGURE OUTPUT drivers.inc CONTENT "/* Generated from drivers.json. */\n@rules@\n" @ONLY)

shadermend_folder(config shadermend_passes ${CJSON_LIBRARY})
target_include_directories(shadermend_config SYSTEM PRIVATE ${CJSON_INCLUDE_DIR})
target_include_directories(shadermend_config PRIVATE ${PROJECT_BINARY_DIR})
