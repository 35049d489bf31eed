#version 450
layout(constant_id = 7) const uint specialized = 0;
layout(push_constant) uniform Push { uint pushed; };
layout(set = 0, binding = 3) uniform Uniform { uint uniform_word; };
layout(set = 2, binding = 0) buffer Out { uint o[]; };

void main()
{
    o[gl_WorkGroupID.x] = specialized + pushed + uniform_word + o.length();
}
