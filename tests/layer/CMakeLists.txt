find_program(GLSLANG glslangValidator REQUIRED)
find_package(Vulkan REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
foreach(path ${shaders})
    get_filename_component(shader ${path} NAME)
    string(MAKE_C_IDENTIFIER ${shader}_words name)
    # Vulkan 1.0's SPIR-V, but for ray tracing.
    string(REGEX MATCH "\\.rgen$" traces ${shader})
    add_custom_command(OUTPUT ${shader}.h DEPENDS ${path} COMMAND_EXPAND_LISTS
                       COMMAND ${GLSLANG} --quiet -V "$<$<BOOL:${traces}>:--target-env;vulkan1.2>"
                               --vn ${name} ${path} -o ${shader}.h)
    list(APPEND headers ${CMAKE_CURRENT_BINARY_DIR}/${shader}.h)
endforeach()

add_library(layer_recorder SHARED recorder.c recorder_shaders.c)
target_link_libraries(layer_recorder PRIVATE shadermend_vk)
configure_file(recorder.json ${PROJECT_BINARY_DIR}/tests/share/vulkan/explicit_layer.d/recorder.json COPYONLY)

add_library(layer_fixture STATIC attaching.c fixture.c tour.c ${headers})
target_include_directories(layer_fixture SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(layer_fixture PUBLIC _GNU_SOURCE)
target_link_libraries(layer_fixture PUBLIC layer_recorder shadermend_layer shadermend_runner test_support ${CMOCKA_LIBRARY})
add_dependencies(layer_fixture VkLayer_shadermend)

# Through the real loader.
foreach(name caches calls devices create_calls foreign_driver host live live_threads memory
             messengers settings specializations stacking stages threads twins wgsl wgsl_calls)
    add_executable(layer_${name}_test ${name}_test.c)
    target_link_libraries(layer_${name}_test PRIVATE layer_fixture)
endforeach()
foreach(name live live_threads memory messengers stages twins)
    target_sources(layer_${name}_test PRIVATE reloading.c)
endforeach()
foreach(name caches calls devices create_calls live_threads messengers settings stacking stages threads
             twins wgsl)
    shadermend_stack_test(layer/${name} COMMAND layer_${name}_test)
endforeach()
shadermend_stack_test(layer/live STACKS debian COMMAND layer_live_test)
target_sources(layer_specializations_test PRIVATE ${PROJECT_SOURCE_DIR}/cli/frame/command.c
               ${PROJECT_SOURCE_DIR}/cli/common/dump_specializations.c)
# No shader of these reaches the driver, and Debian's creates a device ten times as fast.
foreach(name foreign_driver host memory specializations wgsl_calls)
    shadermend_stack_test(layer/${name} STACKS debian COMMAND layer_${name}_test)
endforeach()

# Programs that use cJSON themselves. They must not link ours.
foreach(name own_cjson cjson_hooks)
    add_executable(layer_host_${name} hosts/${name}.c)
    target_link_libraries(layer_host_${name} PRIVATE Vulkan::Vulkan ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(layer_host_own_cjson PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET default)
shadermend_stack_test(layer/hosts STACKS debian COMMAND hosts_test.py)

foreach(name device_request dispatch)
    add_executable(layer_${name}_test ${name}_test.c)
    target_link_libraries(layer_${name}_test PRIVATE shadermend_layer ${CMOCKA_LIBRARY})
    add_test(NAME layer/${name} COMMAND layer_${name}_test)
endforeach()

shadermend_test(layer/library ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py)

# The manual's example, which as C++ also shows that the public header serves both languages.
add_executable(wgsl_example ${PROJECT_SOURCE_DIR}/docs/examples/wgsl.c)
target_link_libraries(wgsl_example PRIVATE shadermend_header Vulkan::Vulkan)
if(CMAKE_CXX_COMPILER_LOADED)
    configure_file(${PROJECT_SOURCE_DIR}/docs/examples/wgsl.c wgsl_example.cpp COPYONLY)
    add_executable(wgsl_example_cpp ${CMAKE_CURRENT_BINARY_DIR}/wgsl_example.cpp)
    target_compile_features(wgsl_example_cpp PRIVATE cxx_std_20)
    target_link_libraries(wgsl_example_cpp PRIVATE shadermend_header Vulkan::Vulkan)
endif()
shadermend_stack_test(layer/example COMMAND example_test.py)
