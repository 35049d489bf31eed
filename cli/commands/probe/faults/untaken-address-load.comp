// A load through a buffer address runs even though no invocation takes its branch, so a null address
// behind a test crashes the process. The inputs are two addresses and the flag that guards them.
// Kind:     violation
// Input:    0 0 0 0 0
// Expected: 7
// Observed: SIGSEGV (lavapipe 26.2.3)
// Cure:     none
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(binding = 0) readonly buffer In { Word from; Word to; uint is_valid; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    if (is_valid > 1)
        to.value = from.value;
    o[0] = 7;
}
