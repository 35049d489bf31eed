# The target shadermend_cjson. cJSON is linked statically and hidden: a shared one would bind to the
# symbols of a program that has its own, and allocate through that program's cJSON_InitHooks().
set(SHADERMEND_CJSON_SOURCE "" CACHE PATH "A folder with cJSON.c and cJSON.h, 1.7.13 or later")

# Not every libcjson.a is position independent, or of this build's architecture.
function(find_static_cjson)
    find_library(SHADERMEND_CJSON_ARCHIVE libcjson.a)
    find_path(SHADERMEND_CJSON_HEADERS cjson/cJSON.h)
    if(SHADERMEND_CJSON_ARCHIVE AND SHADERMEND_CJSON_HEADERS)
        include(CheckCSourceCompiles)
        set(CMAKE_REQUIRED_FLAGS -fPIC)
        set(CMAKE_REQUIRED_INCLUDES ${SHADERMEND_CJSON_HEADERS})
        set(CMAKE_REQUIRED_LINK_OPTIONS -shared -Wl,-z,defs -Wl,-z,text)
        set(CMAKE_REQUIRED_LIBRARIES ${SHADERMEND_CJSON_ARCHIVE} m)
        check_c_source_compiles("#include <cjson/cJSON.h>
            int main(void) { return !cJSON_ParseWithLength(\"0\", 1); }"
            SHADERMEND_CJSON_ARCHIVE_LINKS)
    endif()
endfunction()

# Debian has no libcjson.a. The build folder takes the download if the source tree is read-only.
function(find_cjson_source result)
    set(caches ${PROJECT_SOURCE_DIR}/.cache ${PROJECT_BINARY_DIR}/.cache)
    find_file(found cJSON.c PATHS ${caches} PATH_SUFFIXES cjson-source/cjson
              NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    if(found)
        get_filename_component(folder ${found} DIRECTORY)
    else()
        message(STATUS "Fetching cJSON's source from this machine's Debian mirror")
        execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/fetch-cjson ${caches}
                        OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE why)
    endif()
    unset(found CACHE)
    if(NOT EXISTS "${folder}/cJSON.c")
        message(FATAL_ERROR "Shadermend compiles cJSON in. Unpack cJSON 1.7.13 or later and pass "
                "-DSHADERMEND_CJSON_SOURCE=FOLDER, or install a position-independent libcjson.a.\n"
                "${why}")
    endif()
    if(why)
        message(STATUS "${why}")
    endif()
    set(${result} ${folder} PARENT_SCOPE)
endfunction()

set(cjson ${SHADERMEND_CJSON_SOURCE})
if(NOT cjson)
    find_static_cjson()
    if(NOT SHADERMEND_CJSON_ARCHIVE_LINKS)
        find_cjson_source(cjson)
    endif()
elseif(NOT EXISTS "${cjson}/cJSON.c" OR NOT EXISTS "${cjson}/cJSON.h")
    message(FATAL_ERROR "SHADERMEND_CJSON_SOURCE is ${cjson}, which lacks cJSON.c or cJSON.h")
endif()

if(cjson)
    add_library(shadermend_cjson STATIC ${cjson}/cJSON.c)
    target_compile_definitions(shadermend_cjson PUBLIC CJSON_HIDE_SYMBOLS)
    target_compile_options(shadermend_cjson PRIVATE -w)
    set_target_properties(shadermend_cjson PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    configure_file(${cjson}/cJSON.h include/cjson/cJSON.h COPYONLY)
    target_include_directories(shadermend_cjson SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
    install(FILES ${cjson}/LICENSE DESTINATION share/doc/shadermend/licenses RENAME cJSON OPTIONAL)
else()
    add_library(shadermend_cjson INTERFACE)
    target_link_libraries(shadermend_cjson INTERFACE ${SHADERMEND_CJSON_ARCHIVE})
    target_include_directories(shadermend_cjson SYSTEM INTERFACE ${SHADERMEND_CJSON_HEADERS})
endif()
