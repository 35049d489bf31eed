shadermend_unit_tests(shadermend_config)

foreach(name built_in_rules explain files schema)
    shadermend_stack_test(config/${name} STACKS debian COMMAND ${name}_test.py)
endforeach()
shadermend_stack_test(config/device COMMAND device_test.py)
