#version 450
layout(early_fragment_tests) in;
layout(binding = 0) buffer Word { float word; };
layout(binding = 1, r32f) uniform image2D picture;

void main()
{
    word = 2;
    imageStore(picture, ivec2(0), vec4(3));
}
