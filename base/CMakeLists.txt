find_path(CJSON_INCLUDE_DIR cjson/cJSON.h REQUIRED)
find_library(CJSON_LIBRARY NAMES libcjson.a cjson REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(Threads REQUIRED)

shadermend_folder(base m Threads::Threads ${CMAKE_DL_LIBS} ${CJSON_LIBRARY})
target_include_directories(shadermend_base SYSTEM PRIVATE ${CJSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(shadermend_base PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64
                           PUBLIC SHADERMEND_VERSION="${PROJECT_VERSION}")
