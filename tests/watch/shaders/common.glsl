// Each line that starts with CASE is one test, and the comment on it is the report to expect:
// "nothing", or the instruction and the words after its place. The place is that line, or with
// "in NAME:" the line that defines the function NAME.
layout(constant_id = 0) const int chosen_line = 0;
#define CASE if (chosen_line == __LINE__)

// `big` is 1e30.
layout(binding = 0) readonly buffer Inputs { float zero, one, two, big, nan, infinity; };
