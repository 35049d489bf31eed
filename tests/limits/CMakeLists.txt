shadermend_stack_test(limits/refusals STACKS debian COMMAND refusals_test.py)
