include(cjson.cmake)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(Threads REQUIRED)

shadermend_folder(base m Threads::Threads ${CMAKE_DL_LIBS} shadermend_cjson)
target_include_directories(shadermend_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(shadermend_base PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64
                           PUBLIC SHADERMEND_VERSION="${PROJECT_VERSION}")
