include(cjson.cmake)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

include(os/system.cmake)
# For the static library's users, who have no Threads::Threads.
string(REPLACE Threads::Threads pthread plain_libraries "${system_libraries}")
set(SHADERMEND_SYSTEM_LIBRARIES ${plain_libraries} PARENT_SCOPE)

file(GLOB sources CONFIGURE_DEPENDS *.c json/*.c ${system_sources})
add_library(shadermend_base STATIC ${sources})
target_include_directories(shadermend_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(shadermend_base PUBLIC ${system_libraries} shadermend_cjson)
target_include_directories(shadermend_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(shadermend_base PRIVATE ${system_definitions}
                           PUBLIC SHADERMEND_VERSION="${PROJECT_VERSION}")
