# Sees only the public header and the shared library, as a user's program does.
add_executable(example_plan plan.c)
target_link_libraries(example_plan PRIVATE glcnet::glcnet)
target_link_options(example_plan PRIVATE ${sanitizers})

add_test(NAME example_plan COMMAND example_plan)
set_tests_properties(example_plan PROPERTIES PASS_REGULAR_EXPRESSION
                     "^optimal: profit 33.00, and 1.00 .*profit 36.00.*profit 39.00")
