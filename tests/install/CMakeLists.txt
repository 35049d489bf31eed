shadermend_stack_test(install/tree STACKS debian COMMAND tree_test.py)
shadermend_stack_test(install/user COMMAND user_test.py)
shadermend_stack_test(install/enable COMMAND enable_test.py)
shadermend_stack_test(install/help STACKS debian COMMAND help_test.py)
