# reproduce.c holds the very sources with which the audit's child runs a workload. They become
# one file, so they use only Vulkan and the C library, and no two may share a `static` name.
function(shadermend_reproducer_sources output)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/join_sources.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${script} ${paths} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DSOURCES=${ARGN}"
                               -DOUTPUT=${output} -P ${script})

    # As a source of the library, it would wait until all that the library links has been built.
    add_custom_target(join_${output} DEPENDS ${output})
    add_dependencies(shadermend_audit join_${output})
endfunction()

shadermend_reproducer_sources(reproducer_head.inc audit/device/workload.h)
shadermend_reproducer_sources(reproducer_tail.inc
    base/macros.h base/float_bits.h vk/runner/runner.h vk/runner/internal.h
    audit/device/result.h audit/device/executor/executor.h
    audit/device/reproducer_main.c.in audit/device/check.c base/float_bits.c
    audit/device/executor/executor.c audit/device/executor/usage.c audit/device/executor/limits.c
    audit/device/executor/features.c audit/device/executor/extensions.inc
    vk/runner/device.c vk/runner/work.c vk/runner/memory.c vk/runner/bindings.c
    vk/runner/dispatch.c vk/runner/draw.c)
target_include_directories(shadermend_audit PRIVATE ${PROJECT_BINARY_DIR})
