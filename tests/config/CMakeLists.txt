shadermend_unit_tests(shadermend_config)

add_custom_command(OUTPUT every_key.inc DEPENDS every_key.json generate_rule_table VERBATIM
                   COMMAND generate_rule_table ${CMAKE_CURRENT_SOURCE_DIR}/every_key.json every_key.inc)
target_sources(config_table_test PRIVATE every_key.inc)
target_include_directories(config_table_test PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(config_table_test PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB manifest ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d/*.json)
target_compile_definitions(config_manifest_test PRIVATE MANIFEST="${manifest}")

foreach(name built_in_rules explain files generator pyroveil schema settings_file vkd3d_proton)
    shadermend_stack_test(config/${name} STACKS debian COMMAND ${name}_test.py)
endforeach()
shadermend_stack_test(config/device COMMAND device_test.py)
